import { offers } from "../embed/options";

interface Props<Name> {
  names: readonly Name[];
  label?: string;
  chosen: Name;
  onChange(name: NoInfer<Name>): void;
}

export const LayerPicker = <Name extends string>({
  names,
  label = "Layer",
  chosen,
  onChange,
}: Props<Name>) =>
  label === "Layer" && (names.length < 2 || !offers("layers")) ? (
    <span class="layers" />
  ) : (
    <fieldset class="layers" aria-label={label}>
      {names.map((name) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === chosen}
          onClick={() => onChange(name)}
        >
          {name}
        </button>
      ))}
    </fieldset>
  );
