import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import type { Curves, RunInfo } from "../api/generated";
import { short, whole } from "../format";
import { dark } from "../state/theme";
import type { View } from "../state/view";
import { useSize } from "../useSize";
import { createPlot, type Drawing, type Line, type Mark } from "./plot";
import { episodeRange, valueRange } from "./ranges";

interface ChartProps {
  title: string;
  drawing: Drawing;
  children?: ComponentChildren;
}

function Chart({ title, drawing, children }: ChartProps) {
  const [ref, size] = useSize();
  const plot = useRef<ReturnType<typeof createPlot> | null>(null);
  const [hovered, setHovered] = useState<number | null>(null);
  const look = [size, dark.value, drawing.marks.length, drawing.lines.map((l) => l.colour).join()];
  useLayoutEffect(() => {
    if (!size.width) return;
    plot.current = createPlot(ref.current as HTMLElement, size, drawing, setHovered);
    return plot.current.destroy;
  }, look);
  useLayoutEffect(() => plot.current?.draw(drawing), [drawing, ...look]);

  const { x, y } = drawing.lines[0] as Line;
  const at = hovered === null ? -1 : x.findIndex((episode) => episode >= hovered);
  const [pointed, last] = [y[at], y.at(-1)];
  return (
    <figure>
      <figcaption>
        <h2>{title}</h2>
        {children}
      </figcaption>
      <div
        class="plot"
        ref={ref}
        role="img"
        aria-label={last == null ? `${title}: no value yet` : `${title}: latest ${short(last)}`}
      />
      {pointed != null && (
        <output>
          episode {whole(Math.round(x[at] ?? 0))}: <b>{short(pointed)}</b>
        </output>
      )}
    </figure>
  );
}

const Key = ({ colour, children }: { colour: string; children: ComponentChildren }) => (
  <span class="key" style={{ "--key": `var(--${colour})` }}>
    {children}
  </span>
);

/** The curves of all the seeds together, once the other seeds are in. */
function useAllSeeds(run: RunInfo, { progress }: View): Curves | null {
  const [loaded, setLoaded] = useState<{ id: string; curves: Curves } | null>(null);
  const seeds = Number(run.spec.seeds);
  const isReady = seeds > 1 && progress.seeds_done >= seeds - 1;
  useEffect(() => {
    if (!isReady) return;
    call<Curves>("GET", `runs/${run.id}/curves?points=250`).then(
      (curves) => setLoaded({ id: run.id, curves }),
      () => setLoaded(null),
    );
  }, [run.id, isReady, isReady && progress.seeds_done]);
  return isReady && loaded?.id === run.id ? loaded.curves : null;
}

export function Charts({ view, run }: { view: View; run: RunInfo }) {
  const { curves, scene } = view;
  const all = useAllSeeds(run, view);
  const [truth, ...otherTruths] = scene.truths;
  const budget = run.spec.episodes as number | null;

  const drawings = useMemo(() => {
    const reached = Math.max(...[curves, all].map((each) => each?.episode.at(-1) ?? 0));
    const line = (from: Curves, name: string, colour: string) => ({
      colour,
      x: from.episode,
      y: from.series[name]?.mean ?? [],
    });
    const drawing = (name: string, marks: Mark[] = [], others: string[] = []): Drawing => {
      const { min = [], max = [] } = curves.series[name] ?? {};
      const own = line(curves, name, "curve");
      const lines = [
        own,
        ...others.map((other) => line(curves, other, "second")),
        ...(all ? [line(all, name, "text")] : []),
      ];
      const anchors = name === "return" ? marks.map(({ value }) => value) : [0];
      return {
        band: [
          { ...own, y: min },
          { ...own, y: max },
        ],
        lines,
        marks,
        x: episodeRange(reached, budget),
        y: valueRange(
          lines.flatMap(({ y }) => y),
          anchors,
        ),
      };
    };
    const marks = scene.truths.flatMap(({ return_label: label, expected_return: value }) =>
      value === null ? [] : [{ label, value }],
    );
    const others = otherTruths.map(({ curve }) => curve);
    return {
      returns: drawing("return", marks),
      lengths: drawing("steps"),
      tdErrors: drawing("td_error"),
      errors: drawing(truth?.curve ?? "", [], others),
    };
  }, [curves, all, scene, budget]);

  return (
    <section class="card charts" aria-label="Learning curves">
      <Chart title="Return per episode" drawing={drawings.returns}>
        <Key colour="curve">
          {curves.width > 1 ? `mean of ${whole(curves.width)}, range shaded` : "this run"}
        </Key>
        {all && <Key colour="text">mean of {whole(Number(run.spec.seeds))} seeds</Key>}
      </Chart>
      <Chart title="Episode length" drawing={drawings.lengths} />
      <Chart title={`Mean |${scene.method.error_name}|`} drawing={drawings.tdErrors} />
      <Chart title={`RMS error against ${truth?.symbol}`} drawing={drawings.errors}>
        {otherTruths.map(({ curve, symbol }) => (
          <Key key={curve} colour="second">
            {symbol}
          </Key>
        ))}
      </Chart>
    </section>
  );
}
