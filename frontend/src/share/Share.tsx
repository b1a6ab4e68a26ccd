import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { shared } from "../api/token";
import { THEMES, USUAL_CONTROLS } from "../embed/options";
import { whole } from "../format";
import { Icon } from "../Icon";
import { Refusal } from "../lab/Notice";
import { dark } from "../state/theme";
import { Exports } from "./Exports";
import { Links } from "./Links";
import type { Sharing } from "./sharing";

interface ChoiceProps {
  label: string;
  names: Record<string, string>;
  chosen: string[];
  onChange(chosen: string[]): void;
}

const Choices = ({ label, names, chosen, onChange }: ChoiceProps) => (
  <fieldset class="choices" aria-label={label}>
    <span>{label}</span>
    <div>
      {Object.entries(names).map(([name, text]) => (
        <button
          key={name}
          type="button"
          aria-pressed={chosen.includes(name)}
          onClick={() =>
            onChange(Object.keys(names).filter((each) => chosen.includes(each) !== (each === name)))
          }
        >
          {text}
        </button>
      ))}
    </div>
  </fieldset>
);

function Panel({ sharing }: { sharing: Sharing }) {
  const allPanels = Object.keys(sharing.panels);
  const usual = Object.keys(sharing.controls).filter((name) => USUAL_CONTROLS.includes(name));
  const [panels, setPanels] = useState(allPanels);
  const [controls, setControls] = useState(usual);
  const [theme, setTheme] = useState(dark.value ? "dark" : "light");
  const [autoplay, setAutoplay] = useState(true);
  const [step, setStep] = useState(0);
  const [title, setTitle] = useState<string | null>(null);
  const options = {
    ...sharing.look,
    panels: String(panels) === String(allPanels) ? null : String(panels),
    controls: String(controls) === String(usual) ? null : String(controls),
    theme: theme === "light" ? null : theme,
    autoplay: autoplay ? null : false,
    step: step || null,
  };
  return (
    <>
      <Refusal trouble={sharing.trouble} />
      <section aria-label="What readers get">
        {sharing.note && <p class="muted">{sharing.note}</p>}
        <label class="copyable">
          Title
          <input
            maxLength={200}
            value={title ?? sharing.title}
            onInput={({ currentTarget }) => setTitle(currentTarget.value)}
          />
        </label>
        <Choices
          label="Panels"
          names={sharing.panels}
          chosen={panels}
          onChange={(chosen) => chosen.length && setPanels(chosen)}
        />
        <Choices
          label="Controls"
          names={sharing.controls}
          chosen={controls}
          onChange={setControls}
        />
        <div class="row">
          <select
            aria-label="Theme"
            value={theme}
            onChange={({ currentTarget }) => setTheme(currentTarget.value)}
          >
            {THEMES.map((name) => (
              <option key={name} value={name}>
                {name === "auto" ? "the reader's" : name} theme
              </option>
            ))}
          </select>
          <label class="switch">
            <input type="checkbox" checked={autoplay} onChange={() => setAutoplay(!autoplay)} />
            Play at once
          </label>
          {sharing.kind === "run" && (
            <label class="switch">
              <input
                type="checkbox"
                checked={step > 0}
                onChange={() => setStep(step ? 0 : sharing.step)}
              />
              {step ? `Start at step ${whole(step)}` : "Start at this moment"}
            </label>
          )}
        </div>
      </section>
      {!shared.value && (
        <Links
          key={sharing.version}
          sharing={sharing}
          title={title || sharing.title}
          options={options}
        />
      )}
      <Exports sharing={sharing} options={options} title={title} />
    </>
  );
}

export function ShareButton({ label, children }: { label: string; children: ComponentChildren }) {
  const [wasOpened, setOpened] = useState(false);
  return (
    <>
      <button type="button" class="iconic" popovertarget="share" onClick={() => setOpened(true)}>
        <Icon name="share" />
        <span class="label">{label}</span>
      </button>
      <div id="share" popover="auto">
        {wasOpened && children}
      </div>
    </>
  );
}

export const Share = ({ sharing }: { sharing: Sharing }) => (
  <ShareButton label={shared.value ? "Export" : "Share"}>
    <Panel sharing={sharing} />
  </ShareButton>
);
