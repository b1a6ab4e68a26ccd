/** What a study varies. */

import { TextInput } from "../lab/fields";
import { axisText, axisValues, NO_ZOOM } from "./draft";
import { type FormProps, firstValues, settingsIn } from "./settings";

export function Axes(props: FormProps) {
  const { comparison, draft } = props;
  const axes = Object.entries(draft.axes ?? {});
  const settings = settingsIn(props).filter(
    ({ kind, name }) => kind !== "other" && name !== "seeds",
  );
  const set = (entries: [string, unknown[]][]) =>
    comparison.edit({ ...draft, axes: Object.fromEntries(entries) }, { ...NO_ZOOM, case: null });
  const row = (index: number, label: string) => {
    const [name, values] = axes[index] ?? ["", []];
    const choose = (chosen: string) => {
      const setting = settings.find((each) => each.name === chosen);
      set(
        setting
          ? axes.toSpliced(index, 1, [chosen, firstValues(comparison, setting)])
          : axes.slice(0, index),
      );
    };
    return (
      <div class="axis">
        <label>
          {label}
          <select value={name} onChange={({ currentTarget }) => choose(currentTarget.value)}>
            <option value="" disabled={index === 0}>
              nothing
            </option>
            {name && !settings.some((each) => each.name === name) && (
              <option disabled>{name}</option>
            )}
            {settings.map((each) => (
              <option
                key={each.name}
                value={each.name}
                disabled={each.name !== name && each.name in (draft.axes ?? {})}
              >
                {each.label} {each.symbol}
              </option>
            ))}
          </select>
        </label>
        {name && (
          <TextInput
            id={`axis-${index}`}
            label={`Values of ${name}`}
            text={axisText(values)}
            onChange={(text) => set(axes.with(index, [name, axisValues(text)]))}
          />
        )}
      </div>
    );
  };
  return (
    <fieldset aria-label="Axes">
      {row(0, "Vary")}
      {axes.length > 0 && row(1, "and")}
      {axes.length > 2 && row(2, "and")}
      <small>
        Write <code>1, 2, 4</code> or <code>0.1 to 1 in 10</code>.
      </small>
    </fieldset>
  );
}
