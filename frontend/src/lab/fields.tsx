/** Inputs for a declared setting. A change is reported once it is complete, as the run records it. */

import { useState } from "preact/hooks";
import type { Setting } from "../api/generated";
import { labelOf, parseValue, valueText } from "../state/request";

interface Props {
  setting: Setting;
  value: unknown;
  /** Resolves to whether the change was taken. */
  onChange(value: unknown): Promise<boolean>;
}

/** The weights of features can need a step size a thousand times smaller than a table's. */
const FINE_STOPS = [-5, -4, -3, -2, -1]
  .flatMap((power) => [1, 1.5, 2, 3, 5, 7].map((factor) => Number(`${factor}e${power}`)))
  .concat(1);

/** An eager one reports every position of a drag, and a fine one is logarithmic. */
export function Slider(props: Props & { isEager?: boolean; isFine?: boolean }) {
  const { setting, value, onChange, isEager, isFine } = props;
  const [dragged, setDragged] = useState<{ from: unknown; to: number } | null>(null);
  if (dragged && dragged.from !== value) setDragged(null);
  const shown = dragged && dragged.from === value ? dragged.to : value;
  const [min, max, step] = isFine ? [0, FINE_STOPS.length - 1, 1] : (setting.slider ?? []);
  const placeOf = (at: number) => (isFine ? FINE_STOPS.findIndex((stop) => stop >= at) : at);
  const read = ({ valueAsNumber: at }: HTMLInputElement) => (isFine && FINE_STOPS[at]) || at;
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
        value={isNumber ? placeOf(shown) : min}
        aria-valuetext={text}
        onInput={({ currentTarget }) =>
          isEager
            ? onChange(read(currentTarget))
            : setDragged({ from: value, to: read(currentTarget) })
        }
        onChange={async ({ currentTarget }) => {
          if (!isEager && !(await onChange(read(currentTarget)))) setDragged(null);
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

export const Labelled = (props: Props) => (
  <label class="switch" for={`shown-${props.setting.name}`} title={props.setting.help}>
    {labelOf(props.setting)}
    <Input {...props} id={`shown-${props.setting.name}`} />
  </label>
);
