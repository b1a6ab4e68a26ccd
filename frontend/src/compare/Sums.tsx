import { useEffect, useMemo, useState } from "preact/hooks";
import { call } from "../api/client";
import type { StepSizeSums } from "../api/generated";
import { logRange } from "../charts/ranges";
import { queryOf } from "../state/address";
import { FigureView } from "./FigureView";
import { type Figure, variantColour } from "./figure";

const TITLES = { sum: "Σα", squares: "Σα²" };

/** What each step size adds up to, and its square. A method that has none is left out. */
export function Sums({ sizes }: { sizes: { label: string; alpha: unknown }[] }) {
  const [found, setFound] = useState<(StepSizeSums | null)[]>([]);
  const key = JSON.stringify(sizes);
  useEffect(() => {
    let isWanted = true;
    const ask = ({ alpha }: { alpha: unknown }) =>
      alpha
        ? call<StepSizeSums>("GET", `step-sizes?${queryOf({ alpha })}`).catch(() => null)
        : null;
    Promise.all(sizes.map(ask)).then((sums) => isWanted && setFound(sums));
    return () => {
      isWanted = false;
    };
  }, [key]);
  const figures = useMemo(
    () =>
      (["sum", "squares"] as const).map((name): Figure => {
        const traces = found.flatMap((sums, at) => {
          const [label, colour] = [sizes[at]?.label ?? "", variantColour(at)];
          return sums ? { label, colour, x: sums.n, y: sums[name] } : [];
        });
        return {
          x: { label: "updates n", range: [1, traces[0]?.x.at(-1) ?? 10], isLog: true },
          y: { label: TITLES[name], range: logRange(traces.flatMap(({ y }) => y)), isLog: true },
          ...{ traces, optima: [], chosen: null },
        };
      }),
    [found],
  );
  return (
    <div class="drawn sums">
      {found.some(Boolean) &&
        figures.map((figure) => (
          <FigureView key={figure.y.label} figure={figure} onChange={() => {}} />
        ))}
    </div>
  );
}
