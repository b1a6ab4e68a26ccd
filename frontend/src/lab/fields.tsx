/** Inputs for a declared setting. A change is reported once it is complete, as the run records it. */

import { useState } from "preact/hooks";
import type { Setting } from "../api/generated";
import { parseValue, valueText } from "../state/request";

interface Props {
  setting: Setting;
  value: unknown;
  /** Resolves to whether the change was taken. */
  onChange(value: unknown): Promise<boolean>;
}

const labelOf = ({ label, symbol }: Setting) => `${label} ${symbol}`.trim();

/** An eager one reports every position of a drag. */
export function Slider({ setting, value, onChange, isEager }: Props & { isEager?: boolean }) {
  const [dragged, setDragged] = useState<{ from: unknown; to: number } | null>(null);
  if (dragged && dragged.from !== value) setDragged(null);
  const shown = dragged && dragged.from === value ? dragged.to : value;
  const [min, max, step] = setting.slider ?? [];
  const isNumber = typeof shown === "number";
  const text = valueText(shown);
  return (
    <label class="slider" title={setting.help}>
      <span>
        <span class={setting.symbol && "words"}>{setting.label}</span> {setting.symbol}
      </span>
      <input
        type="range"
        aria-label={labelOf(setting)}
        class={isNumber ? "" : "scheduled"}
        {...{ min, max, step }}
        value={isNumber ? shown : min}
        aria-valuetext={text}
        onInput={({ currentTarget }) =>
          isEager
            ? onChange(currentTarget.valueAsNumber)
            : setDragged({ from: value, to: currentTarget.valueAsNumber })
        }
        onChange={async ({ currentTarget }) => {
          if (!isEager && !(await onChange(currentTarget.valueAsNumber))) setDragged(null);
        }}
      />
      <b title={text}>{text.replace(/ over .*/, "")}</b>
    </label>
  );
}

export const Switch = ({ setting, value, onChange }: Props) => (
  <label class="switch" title={setting.help}>
    <input
      type="checkbox"
      checked={value === true}
      onChange={({ currentTarget }) => onChange(currentTarget.checked)}
    />
    {labelOf(setting)}
  </label>
);

export function Input({ setting, value, onChange, id = setting.name }: Props & { id?: string }) {
  const text = valueText(value);
  if (setting.kind === "switch") {
    return (
      <input
        type="checkbox"
        id={id}
        checked={value === true}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
    );
  }
  if (setting.kind === "choice") {
    const isOther = value != null && !setting.choices.includes(text);
    return (
      <select
        id={id}
        value={isOther ? "own" : text}
        onChange={({ currentTarget }) => onChange(currentTarget.value || null)}
      >
        {setting.optional && <option value="">none</option>}
        {isOther && (
          <option value="own" disabled>
            your own
          </option>
        )}
        {setting.choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  }
  return <TextInput id={id} text={text} onChange={(to) => onChange(parseValue(to))} />;
}

/** Keeps what is being typed, and what was refused, until the setting itself changes. */
export function TextInput(props: {
  id: string;
  label?: string;
  text: string;
  onChange(text: string): void;
}) {
  const [typed, setTyped] = useState<{ from: string; to: string } | null>(null);
  if (typed && typed.from !== props.text) setTyped(null);
  return (
    <input
      type="text"
      id={props.id}
      aria-label={props.label}
      spellcheck={false}
      autocomplete="off"
      value={typed?.from === props.text ? typed.to : props.text}
      onInput={({ currentTarget }) => setTyped({ from: props.text, to: currentTarget.value })}
      onChange={({ currentTarget }) => props.onChange(currentTarget.value)}
    />
  );
}

export const Field = (props: Props) => (
  <div class="field">
    <label for={props.setting.name}>{labelOf(props.setting)}</label>
    <Input {...props} />
    <small>
      {props.setting.help}
      {!props.setting.live && <i> Starts a new run.</i>}
    </small>
  </div>
);
