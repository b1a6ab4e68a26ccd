import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { call } from "../api/client";
import type { Chart as ChartInfo, Curves, RunInfo } from "../api/generated";
import { whole } from "../format";
import { isPast, type View } from "../state/view";
import { Chart } from "./Chart";
import { episodesAt } from "./episodes";
import type { Drawing, Line } from "./plot";
import { growingRange, valueRange } from "./ranges";

const Key = ({ colour, children }: { colour: string; children: ComponentChildren }) => (
  <span class="key" style={{ "--key": `var(--${colour})` }}>
    {children}
  </span>
);

/** The curves of all the seeds together, once the other seeds are in. */
function useAllSeeds(run: RunInfo, { progress, network, status, scene }: View): Curves | null {
  const [loaded, setLoaded] = useState<{ id: string; curves: Curves } | null>(null);
  const seeds = Number(run.spec.seeds);
  // A network's seeds move together, so their mean is worth having at any time.
  const isReady = seeds > 1 && (Boolean(network) || progress.seeds_done >= seeds - 1);
  const stage =
    network && status === "running"
      ? Math.floor(performance.now() / 1000)
      : `${progress.seeds_done} ${status} ${scene.changes.length}`;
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

interface Others {
  all: Curves | null;
  /** Those of the run beside it. */
  beside: Curves | null;
}

function drawingOf(
  chart: ChartInfo,
  view: View,
  { all, beside }: Others,
  budget: number | null,
): Drawing {
  const { curves, scene } = view;
  const line = (from: Curves, name: string, colour = "text") => ({
    colour,
    x: from.episode,
    y: from.series[name]?.mean ?? [],
  });
  const names = Object.keys(chart.series).slice(0, beside ? 1 : undefined);
  const [first = "", isMain] = [names[0], chart === scene.charts[0]];
  const lines = names.map((name, index) => line(curves, name, COLOURS[index]));
  const { min = [], max = [] } = curves.series[first] ?? {};
  const edge = (y: Line["y"]) => ({ colour: "", x: curves.episode, y });
  if (beside) lines.push(line(beside, first, "second"));
  // Beside two lines, a mean of only one would mislead, unless the key has room to say which.
  else if (all && (names.length === 1 || isMain)) lines.push(line(all, first));
  const marks = (first === "return" ? scene.truths : []).flatMap(
    ({ return_label: label, expected_return: value }) => (value === null ? [] : [{ label, value }]),
  );
  const anchors = first === "return" ? marks.map(({ value }) => value) : [0];
  const marked = curves.series[chart.marks ?? ""]?.max ?? [];
  const reached = Math.max(...[curves, all, beside].map((each) => each?.episode.at(-1) ?? 0));
  return {
    unit: scene.unit,
    band: beside ? undefined : [edge(min), edge(max)],
    lines,
    marks,
    changes: scene.changes.map(({ step, label }) => ({
      at: episodesAt(curves, step),
      label: isMain ? label : "",
    })),
    now: isPast(view) ? view.latest.episode : null,
    rug: curves.episode.filter((_, bucket) => marked[bucket]),
    x: growingRange(reached, beside ? null : budget),
    y: valueRange(
      lines.flatMap(({ y }) => y),
      anchors,
      curves.width <= 2 && scene.unit !== "sweep",
    ),
  };
}

interface Props {
  view: View;
  run: RunInfo;
  /** Of this run, and of the one beside it. */
  names: [string, string] | null;
  beside: Curves | null;
  /** Whether there is room for the first chart only. */
  isBrief: boolean;
  onSeek(episode: number): void;
}

export function Charts({ view, run, names, beside, isBrief, onSeek }: Props) {
  const { curves, scene } = view;
  const all = useAllSeeds(run, view);
  const budget = run.spec.episodes as number | null;
  const charts = scene.charts.slice(0, isBrief ? 1 : undefined);
  const drawings = useMemo(
    () => charts.map((chart) => drawingOf(chart, view, { all, beside }, budget)),
    [curves, all, beside, scene, budget, isBrief, isPast(view) && view.latest.episode],
  );
  const averaged = curves.width > 1 && `mean of ${whole(curves.width)} ${scene.unit}s`;
  const finished = curves.count.reduce((sum, count) => sum + count, 0);
  const pick = (episode: number) => onSeek(Math.max(0, Math.min(finished, Math.round(episode))));
  return (
    <section class="card charts" data-charts={drawings.length} aria-label="Learning curves">
      {charts.map(({ title, series }, index) => {
        const labels = names ?? Object.values(series);
        const drawing = drawings[index] as Drawing;
        const isAlone = labels.length === 1;
        return (
          <Chart key={title} title={title} drawing={drawing} onPick={pick}>
            {(!isAlone || (index === 0 && scene.unit === "episode")) &&
              labels.map((label, line) => (
                <Key key={label} colour={COLOURS[line] ?? ""}>
                  {(isAlone && averaged && `${averaged}${all ? "" : ", range shaded"}`) || label}
                </Key>
              ))}
            {names && averaged && <span class="muted roomy">{averaged}</span>}
            {index === 0 && all && !beside && (
              <Key colour="text">
                {isAlone ? "mean of " : ""}
                {whole(Number(run.spec.seeds))} seeds
              </Key>
            )}
            {Boolean(drawing.rug?.length) && <span class="key rug">target syncs</span>}
          </Chart>
        );
      })}
    </section>
  );
}
