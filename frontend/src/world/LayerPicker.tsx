interface Props<Name> {
  names: readonly Name[];
  chosen: Name;
  onChange(name: NoInfer<Name>): void;
}

export const LayerPicker = <Name extends string>({ names, chosen, onChange }: Props<Name>) => (
  <fieldset class="layers" aria-label="Layer">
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
