import type { StepSlider } from "../api/generated";
import { short, whole } from "../format";
import { labelOf, valueText } from "../state/request";
import type { StepAct } from "./act";
import { stopsOf } from "./stops";

const textOf = (value: unknown) => {
  if (typeof value === "boolean") return value ? "on" : "off";
  const kind = (value as { kind?: string } | null)?.kind;
  return typeof value !== "number"
    ? (kind ?? valueText(value))
    : value < 1000
      ? short(value, 4)
      : whole(value);
};

function Control({ act, slider }: { act: StepAct; slider: StepSlider }) {
  const { name, help } = slider;
  const stops = stopsOf(slider, slider.is_free && !act.opened.value?.recording);
  const value = act.settings.value[name];
  const title = labelOf(slider);
  const choose = (chosen: unknown) => act.move({ [name]: chosen });
  if (stops.length > 2 && stops.every((stop) => typeof stop === "number")) {
    return (
      <label class="slider" title={help}>
        <span>{title}</span>
        <input
          type="range"
          aria-label={title}
          max={stops.length - 1}
          value={stops.findIndex((stop) => stop >= Number(value))}
          aria-valuetext={textOf(value)}
          onInput={({ currentTarget }) => choose(stops[currentTarget.valueAsNumber])}
        />
        <b>{textOf(value)}</b>
      </label>
    );
  }
  return (
    <fieldset class="options" aria-label={title} title={help}>
      <span>{title}</span>
      {stops.map((stop) => (
        <button
          key={valueText(stop)}
          type="button"
          aria-pressed={valueText(stop) === valueText(value)}
          onClick={() => choose(stop)}
        >
          {textOf(stop)}
        </button>
      ))}
    </fieldset>
  );
}

export const Sliders = ({ act }: { act: StepAct }) =>
  act.view.sliders.map((slider) => <Control key={slider.name} act={act} slider={slider} />);
