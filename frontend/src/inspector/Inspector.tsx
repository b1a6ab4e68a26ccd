import type { Settings } from "../api/client";
import { ASPECTS } from "../api/generated";
import { Sums } from "../compare/Sums";
import { offers } from "../embed/options";
import { Icon } from "../Icon";
import { actionColour } from "../network/palette";
import { valueText } from "../state/request";
import type { Tools } from "../state/tools";
import { plans, type View } from "../state/view";
import { LayerPicker } from "../world/LayerPicker";
import { hasActionValues } from "../world/layers";
import { fixtureText } from "../world/readout";
import { Backups } from "./Backups";
import { Chances } from "./Chances";
import { OverTime } from "./OverTime";
import { Return } from "./Return";
import { Targets } from "./Targets";
import type { Inspection } from "./useInspection";

interface Props {
  view: View;
  inspection: Inspection;
  tools: Tools;
}

function StepSizes({ view }: Props) {
  const { alpha } = view.scene.settings.agent as Settings;
  return <Sums sizes={[{ label: `α = ${valueText(alpha)}`, alpha }]} />;
}

const BODIES = {
  "Over time": OverTime,
  Backups,
  Targets,
  Return,
  Chances,
  "Step sizes": StepSizes,
};

/** Only a method that takes moves, and can be replayed, has more to show than its values. */
const aspectsOf = (view: View) =>
  plans(view) || view.network || view.scene.is_handed
    ? ASPECTS.slice(0, 1)
    : ASPECTS.filter((name) => name !== "Chances" || view.scene.actions.length > 1);

function Actions({ view, inspection: { state, action, history }, tools }: Props) {
  const exists = (each: number) => history?.outcomes.some((outcome) => outcome.action === each);
  const hasLines = hasActionValues(view) && !plans(view);
  return (
    <fieldset class="actions" aria-label="The action whose backup is drawn">
      {view.scene.actions.map(
        (name, each) =>
          exists(each) && (
            <button
              key={name}
              type="button"
              aria-pressed={each === action}
              onClick={() => {
                tools.pinned.value = { state, action: each };
              }}
            >
              {hasLines && <i style={{ background: actionColour(each) }} />}
              {name}
            </button>
          ),
      )}
    </fieldset>
  );
}

/** One state, in the aspect that has been chosen. */
export function Inspector(props: Props) {
  const { view, inspection, tools } = props;
  const [names, fixture] = [aspectsOf(view), fixtureText(view, inspection.state)];
  const aspect = names.find((name) => name === tools.aspect.value) ?? "Over time";
  const Body = BODIES[aspect];
  const isByAction = hasActionValues(view)
    ? aspect !== "Chances" && aspect !== "Step sizes"
    : aspect === "Over time" && view.scene.actions.length > 1 && offers("aspects");
  return (
    <section class="card inspector" aria-label="The selected state" data-aspect={aspect}>
      <div class="heading">
        <h2>
          {tools.home !== null && "State "}
          {view.scene.states[inspection.state]}
        </h2>
        {!fixture && isByAction && <Actions {...props} />}
        {tools.home === null && (
          <button type="button" class="square" aria-label="Close" onClick={() => tools.pin(null)}>
            <Icon name="close" />
          </button>
        )}
      </div>
      {!fixture && names.length > 1 && offers("aspects") && (
        <LayerPicker
          label="Aspect"
          names={names}
          chosen={aspect}
          onChange={(name) => {
            tools.aspect.value = name;
          }}
        />
      )}
      {fixture ? <p>{fixture}</p> : <Body {...props} />}
    </section>
  );
}
