import { roundUp } from "../format";

export type Range = [number, number];

/** The time axis grows in round steps, so that its beginning can be seen and it seldom moves. */
export const growingRange = (reached: number, budget: number | null): Range => [
  0,
  Math.min(budget ?? Number.POSITIVE_INFINITY, Math.max(20, roundUp(reached))),
];

const OUTLIER_SHARE = 0.03;

/**
 * Covers the values and the marks. A few extreme single episodes, such as the first on the cliff, may
 * run off the chart if they would flatten the rest.
 */
export function valueRange(values: (number | null)[], marks: number[], isRaw = true): Range {
  const sorted = values.filter((value) => value !== null).sort((a, b) => a - b);
  const cut = isRaw ? Math.floor(sorted.length * OUTLIER_SHARE) : 0;
  const bulk = [...sorted.slice(cut, sorted.length - cut), ...marks];
  if (!bulk.length) return [0, 1];
  const [bulkLow, bulkHigh] = [Math.min(...bulk), Math.max(...bulk)];
  const reach = (bulkHigh - bulkLow) / 2 || Number.POSITIVE_INFINITY;
  const low = Math.max(Math.min(bulkLow, sorted[0] ?? bulkLow), bulkLow - reach);
  const high = Math.min(Math.max(bulkHigh, sorted.at(-1) ?? bulkHigh), bulkHigh + reach);
  if (high - low <= 1e-9 * Math.abs(high))
    return high ? [-2 * roundUp(-high), 2 * roundUp(high)] : [0, 1];
  const step = roundUp(Math.max((high - low) / 4, Math.abs(high) / 100)) || 1;
  const bottom = Math.floor(low / step) * step;
  return [bottom, Math.max(Math.ceil(high / step) * step, bottom + step)];
}

const MOST_DECADES = 24;

/** Whole powers of ten about the values that a log scale can show. */
export function logRange(values: (number | null)[]): Range {
  const powers = values.flatMap((value) => (value && value > 0 ? Math.log10(value) : []));
  const high = powers.length ? Math.ceil(Math.max(...powers)) : 0;
  const low = Math.max(high - MOST_DECADES, Math.min(high - 1, Math.floor(Math.min(...powers))));
  return [10 ** low, 10 ** high];
}

/** About `most` evenly spaced powers of ten. */
export function decades([low, high]: Range, most: number): number[] {
  const [first, last] = [low, high].map((end) => Math.round(Math.log10(end))) as Range;
  const stride = Math.max(1, Math.ceil((last - first) / Math.max(1, most)));
  return Array.from(
    { length: Math.floor((last - first) / stride) + 1 },
    (_, at) => 10 ** (first + at * stride),
  );
}
