import type { CaseCurve, Curves } from "../api/generated";

/** How many episodes had passed after `step` steps, with the one under way as a fraction. */
export function episodesAt({ count, series }: Curves, step: number): number {
  let [episodes, left] = [0, step];
  for (const [bucket, inBucket] of count.entries()) {
    const length = series.steps?.mean[bucket] ?? 0;
    if (left < length * inBucket) return episodes + left / length;
    episodes += inBucket;
    left -= length * inBucket;
  }
  return episodes;
}

/** Only the buckets that were complete once `finished` episodes had ended. */
export function curvesUpTo(curves: Curves, finished: number): Curves {
  let total = 0;
  const count = curves.count.filter((inBucket) => {
    total += inBucket;
    return total <= finished;
  });
  const cut = <Value>(column: Value[]) => column.slice(0, count.length);
  const series = Object.entries(curves.series).map(([name, { mean, min, max }]) => [
    name,
    { mean: cut(mean), min: cut(min), max: cut(max) },
  ]);
  return { ...curves, count, episode: cut(curves.episode), series: Object.fromEntries(series) };
}

export function crowdUpTo(curve: CaseCurve, finished: number): CaseCurve {
  const x = curve.x.filter((episode) => episode <= finished);
  const cut = <Value>(column: Value[]) => column.slice(0, x.length);
  return { ...curve, x, y: cut(curve.y), low: cut(curve.low), high: cut(curve.high) };
}
