/** The line that says what is on show, where there is no header. */

import type { ComponentChildren } from "preact";
import { offers } from "../embed/options";
import { Icon } from "../Icon";
import { captionOf } from "../runs/title";
import type { Branch } from "../state/branch";
import { isEmbedded, present, presents } from "../state/display";
import { recorded } from "../state/recorded";
import type { Tools } from "../state/tools";
import { Branches } from "./Branches";
import { SettingsBar, slidersOf } from "./SettingsBar";

export const PresentButton = () => (
  <button
    type="button"
    class="square presents"
    aria-label={presents.value ? "Stop presenting" : "Present"}
    title={presents.value ? "Stop presenting (Esc)" : "Present: full screen, with large numbers"}
    onClick={() => present(!presents.value)}
  >
    <Icon name={presents.value ? "close" : "present"} />
  </button>
);

interface Props {
  title: string;
  details?: string[];
  children?: ComponentChildren;
}

export const Caption = ({ title, details = [], children }: Props) => (
  <div class="titling">
    <h2>
      {title} <span>{details.join(" · ")}</span>
    </h2>
    {children}
    {recorded.value && !presents.value && <small>{recorded.value.note}</small>}
    {(presents.value || (isEmbedded.value && offers("present"))) && <PresentButton />}
  </div>
);

export function RunCaption(props: { tools: Tools; branch: Branch; title?: string | null }) {
  const { tools, branch } = props;
  const catalog = tools.session.catalog.value;
  const canSet = catalog && !presents.value && branch.run.value.controls.includes("set");
  const onSliders = canSet ? slidersOf(catalog, branch).map(({ name }) => name) : [];
  const { title, details } = captionOf(catalog, branch, onSliders);
  const given = props.title ?? branch.run.value.name;
  return (
    <div class="captioned">
      <Caption
        title={given ?? title}
        details={given && given !== title ? [title, ...details] : details}
      >
        {isEmbedded.value &&
          !branch.origin.isFed &&
          !branch.run.value.controls.includes("pause") && (
            <small>You are watching the author's run</small>
          )}
        {!presents.value && <Branches session={tools.session} />}
      </Caption>
      {canSet && <SettingsBar tools={tools} branch={branch} />}
    </div>
  );
}
