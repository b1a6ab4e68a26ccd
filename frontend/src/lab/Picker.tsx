import type { AlgorithmInfo } from "../api/generated";
import { OWN_WORLD } from "../runs/title";

interface PickerProps {
  label: string;
  entries: { id: string; title: string; summary?: string; group?: string }[];
  value: string | null;
  onChange(id: string): void;
}

export const Picker = ({ label, entries, value, onChange }: PickerProps) => (
  <select
    aria-label={label}
    title={entries.find(({ id }) => id === value)?.summary}
    value={value ?? ""}
    onChange={({ currentTarget }) => onChange(currentTarget.value)}
  >
    {!entries.some(({ id }) => id === value) && (
      <option value={value ?? ""} disabled>
        {value ?? OWN_WORLD}
      </option>
    )}
    {[...new Set(entries.map(({ group }) => group))].map((group) => (
      <optgroup key={group} label={group ?? label}>
        {entries
          .filter((entry) => entry.group === group)
          .map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
      </optgroup>
    ))}
  </select>
);

/** Each algorithm, followed by the methods that its settings turn it into. */
export const methodsOf = (algorithms: AlgorithmInfo[]) =>
  algorithms.flatMap((each) => [
    { ...each, algorithm: each.id, variant: {} as Record<string, unknown> },
    ...Object.entries(each.variants).map(([title, variant]) => ({
      ...each,
      id: title,
      title,
      algorithm: each.id,
      variant,
    })),
  ]);
