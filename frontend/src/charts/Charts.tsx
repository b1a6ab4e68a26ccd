import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { call } from "../api/client";
import type { Chart as ChartInfo, Curves, RunInfo } from "../api/generated";
import { short, whole } from "../format";
import { dark } from "../state/theme";
import type { View } from "../state/view";
import { useSize } from "../useSize";
import { createPlot, type Drawing, type Line } from "./plot";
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
        <span class="keys">{children}</span>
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
function useAllSeeds(run: RunInfo, { progress, network, status }: View): Curves | null {
  const [loaded, setLoaded] = useState<{ id: string; curves: Curves } | null>(null);
  const seeds = Number(run.spec.seeds);
  // A network's seeds move together, so their mean is worth having at any time.
  const isReady = seeds > 1 && (Boolean(network) || progress.seeds_done >= seeds - 1);
  const stage =
    network && status === "running"
      ? Math.floor(performance.now() / 1000)
      : `${progress.seeds_done} ${status}`;
  useEffect(() => {
    if (!isReady) return;
    call<Curves>("GET", `runs/${run.id}/curves?points=250`).then(
      (curves) => setLoaded({ id: run.id, curves }),
      () => setLoaded(null),
    );
  }, [run.id, isReady, isReady && stage]);
  return isReady && loaded?.id === run.id ? loaded.curves : null;
}

const COLOURS = ["curve", "second"];

function drawingOf(
  chart: ChartInfo,
  { curves, scene }: View,
  all: Curves | null,
  budget: number | null,
): Drawing {
  const line = (from: Curves, name: string, colour = "text") => ({
    colour,
    x: from.episode,
    y: from.series[name]?.mean ?? [],
  });
  const names = Object.keys(chart.series);
  const first = names[0] ?? "";
  const lines = names.map((name, index) => line(curves, name, COLOURS[index]));
  const { min = [], max = [] } = curves.series[first] ?? {};
  const edge = (y: Line["y"]) => ({ colour: "", x: curves.episode, y });
  // Beside two lines, a mean of only one would mislead, unless the key has room to say which.
  if (all && (names.length === 1 || chart === scene.charts[0])) lines.push(line(all, first));
  const marks = (first === "return" ? scene.truths : []).flatMap(
    ({ return_label: label, expected_return: value }) => (value === null ? [] : [{ label, value }]),
  );
  const anchors = first === "return" ? marks.map(({ value }) => value) : [0];
  const marked = curves.series[chart.marks ?? ""]?.max ?? [];
  const reached = Math.max(...[curves, all].map((each) => each?.episode.at(-1) ?? 0));
  return {
    band: [edge(min), edge(max)],
    lines,
    marks,
    rug: curves.episode.filter((_, bucket) => marked[bucket]),
    x: episodeRange(reached, budget),
    y: valueRange(
      lines.flatMap(({ y }) => y),
      anchors,
      curves.width <= 2,
    ),
  };
}

export function Charts({ view, run }: { view: View; run: RunInfo }) {
  const { curves, scene } = view;
  const all = useAllSeeds(run, view);
  const budget = run.spec.episodes as number | null;
  const drawings = useMemo(
    () => scene.charts.map((chart) => drawingOf(chart, view, all, budget)),
    [curves, all, scene, budget],
  );
  const averaged = curves.width > 1 && `mean of ${whole(curves.width)} episodes`;
  return (
    <section class="card charts" data-charts={drawings.length} aria-label="Learning curves">
      {scene.charts.map(({ title, series }, index) => {
        const labels = Object.values(series);
        const drawing = drawings[index] as Drawing;
        const isAlone = labels.length === 1;
        return (
          <Chart key={title} title={title} drawing={drawing}>
            {(!isAlone || index === 0) &&
              labels.map((label, line) => (
                <Key key={label} colour={COLOURS[line] ?? ""}>
                  {(isAlone && averaged && `${averaged}${all ? "" : ", range shaded"}`) || label}
                </Key>
              ))}
            {index === 0 && all && (
              <Key colour="text">
                {isAlone ? "mean of " : ""}
                {whole(Number(run.spec.seeds))} seeds
              </Key>
            )}
            {drawing.rug.length > 0 && <span class="key rug">target syncs</span>}
          </Chart>
        );
      })}
    </section>
  );
}
