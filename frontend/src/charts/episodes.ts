import type { Curves } from "../api/generated";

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
