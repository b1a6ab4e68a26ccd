import type { StepSlider } from "../api/generated";

const PARTS = 5;

/** Where a slider can stand: at its listed values, and if it is free at round numbers between. */
export function stopsOf({ values, is_whole }: StepSlider, isFree: boolean): unknown[] {
  if (!values.every((value) => typeof value === "number")) return values;
  const sorted = values.toSorted((one, other) => one - other);
  const between = (low: number, at: number) => {
    const gap = (sorted[at + 1] ?? low) - low;
    const unit = Math.max(Number(is_whole), 10 ** Math.floor(Math.log10(gap / PARTS)));
    return Array.from({ length: isFree && gap ? PARTS : 1 }, (_, part) =>
      part ? Number((Math.round((low + (gap * part) / PARTS) / unit) * unit).toPrecision(12)) : low,
    );
  };
  return [...new Set(sorted.flatMap(between))];
}
