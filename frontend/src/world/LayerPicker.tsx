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
}: Props<Name>) => (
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
