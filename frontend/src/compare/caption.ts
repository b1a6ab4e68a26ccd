import { capitalised } from "../format";
import type { Shown } from "./comparison";
import type { Look } from "./draft";
import type { Figure } from "./figure";

const SPANS = { all: "all its episodes", final: "the last tenth of its episodes" };

export function captionOf(
  { curves, results, look: fetched }: Shown,
  look: Look,
  figures: Figure[],
): string {
  const traces = figures.flatMap((figure) => figure.traces);
  const entries = (curves ? curves.curves : results?.results) ?? [];
  const diverged = entries.some((entry) => entry.diverged);
  const isOffScale =
    look.log && traces.some(({ y }) => y.some((value) => value !== null && value <= 0));
  const seeds = Math.max(0, ...entries.map((entry) => entry.seeds));
  const [drawn, all] = [
    new Set(entries.map((entry) => entry.case)).size,
    results?.results.length ?? 0,
  ];
  const study = `${capitalised(fetched.centre)} of ${seeds} seeds, each scored by its mean over ${SPANS[look.span]}.`;
  return [
    curves?.caption ?? study,
    !curves &&
      traces.length > 0 &&
      seeds > 1 &&
      `Shaded: the 95% confidence interval of the ${fetched.centre}.`,
    drawn > 1 &&
      drawn < all &&
      `These are the first ${drawn} of ${all} cases. Click a point under Study for any other.`,
    traces.some(({ extremes }) => extremes) && "Faint: its range before averaging.",
    diverged && (curves ? "Some seeds diverged." : "A gap is a case in which a seed diverged."),
    isOffScale && "A log scale cannot show zero or less.",
  ]
    .filter(Boolean)
    .join(" ");
}
