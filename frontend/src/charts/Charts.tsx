import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { CaseCurve, Chart as ChartInfo, Curves, RunInfo } from "../api/generated";
import { whole } from "../format";
import { sum } from "../numbers";
import { isPast, type View } from "../state/view";
import { Chart } from "./Chart";
import { crowdUpTo, episodesAt } from "./episodes";
import type { Drawing, Line, Mark } from "./plot";
import { growingRange, logRange, type Range, valueRange } from "./ranges";
import { useCrowd } from "./useCrowd";

const Key = ({ colour, children }: { colour: string; children: ComponentChildren }) => (
  <span class="key" style={{ "--key": `var(--${colour})` }}>
    {children}
  </span>
);

const COLOURS = ["curve", "second"];
/** The same in every seed. */
const UNBANDED = ["epsilon", "policy_changes"];

interface Others {
  crowd: CaseCurve[];
  /** Those of the run beside it. */
  beside: Curves | null;
}

/** An error below this is rounding. */
const EXACT = 1e-20;

/** The levels that a curve is heading for, the highest first. */
function marksOf(series: string, { scene }: View, hasRoom: boolean): Mark[] {
  if (series === "value_error" && hasRoom) {
    return (scene.features?.fits ?? [])
      .toReversed()
      .flatMap(({ symbol: label, value_error: value }) =>
        value && value > EXACT ? [{ label, value }] : [],
      );
  }
  return (series === "return" ? scene.truths : []).flatMap(
    ({ return_label: label, expected_return: value }) => (value === null ? [] : [{ label, value }]),
  );
}

function drawingOf(
  chart: ChartInfo,
  view: View,
  { crowd, beside }: Others,
  x: Range,
  isMain: boolean,
): Drawing {
  const { curves, scene } = view;
  const line = (from: Curves, name: string, colour = "text") => ({
    colour,
    x: from.episode,
    y: from.series[name]?.mean ?? [],
  });
  const names = Object.keys(chart.series).slice(0, beside ? 1 : undefined);
  const first = names[0] ?? "";
  // Beside two lines, a band of only one would mislead, unless the key has room to say which.
  const many = crowd.find(
    (each) => each.series === first && each.x.length && (names.length === 1 || isMain),
  );
  const lines = names.map((name, index) =>
    line(curves, name, many && !index ? "text" : COLOURS[index]),
  );
  const { min = [], max = [] } = curves.series[first] ?? {};
  const edges = many ? [many.low, many.high] : [min, max];
  const band = edges.map((y) => ({ colour: "", x: many?.x ?? curves.episode, y })) as [Line, Line];
  if (beside) lines.push(line(beside, first, "second"));
  if (many) lines.push({ colour: "curve", x: many.x, y: many.y });
  const marks = marksOf(first, view, isMain);
  const anchors = first === "return" ? marks.map(({ value }) => value) : [0];
  const marked = curves.series[chart.marks ?? ""]?.max ?? [];
  const shown = [...lines, ...(many ? band : [])].flatMap(({ y }) => y);
  return {
    unit: scene.unit,
    band: beside ? undefined : band,
    lines,
    marks,
    changes: scene.changes.map(({ step, label }) => ({
      at: episodesAt(curves, step),
      label: isMain ? label : "",
    })),
    now: isPast(view) ? view.latest.episode : null,
    rug: curves.episode.filter((_, bucket) => marked[bucket]),
    x,
    isLog: chart.is_log,
    y: chart.is_log
      ? logRange([...shown, ...marks.map(({ value }) => value / 2)])
      : valueRange(shown, anchors, curves.width <= 2 && scene.unit !== "sweep"),
  };
}

interface Props {
  view: View;
  run: RunInfo;
  /** Of this run, and of the one beside it. */
  names: [string, string] | null;
  beside: Curves | null;
  /** The series whose charts are wanted. Null is all. */
  only: string[] | null;
  /** Whether there is room for the first chart only. */
  isBrief: boolean;
  /** Whether many seeds are to stand behind it. */
  isCrowded: boolean;
  /** Whether those, too, stop at the moment on show. */
  hidesFuture: boolean;
  onSeek(episode: number): void;
}

export function Charts(props: Props) {
  const { view, run, names, beside, only, isBrief, isCrowded, hidesFuture, onSeek } = props;
  const { curves, scene } = view;
  const budget = run.spec.episodes as number | null;
  const wanted = only?.flatMap((name) => scene.charts.filter(({ series }) => name in series));
  const charts = (wanted?.length ? wanted : scene.charts).slice(0, isBrief ? 1 : undefined);
  const reached = Math.max(...[curves, beside].map((each) => each?.episode.at(-1) ?? 0));
  const x = growingRange(reached, beside ? null : budget);
  const firsts = scene.charts.flatMap(({ series }) => Object.keys(series).slice(0, 1));
  const banded = firsts.filter((name) => !UNBANDED.includes(name));
  const crowd = useCrowd(run, view, banded, x[1], isCrowded);
  const seeds = crowd.find((each) => each.x.length)?.seeds ?? 0;
  const drawings = useMemo(() => {
    const drawn = hidesFuture ? crowd.map((each) => crowdUpTo(each, view.latest.episode)) : crowd;
    return charts.map((chart, at) => ({
      ...drawingOf(chart, view, { crowd: drawn, beside }, x, at === 0),
      ...(hidesFuture && { now: null }),
    }));
  }, [curves, crowd, beside, scene, budget, isBrief, isPast(view) && view.latest.episode]);
  const averaged = curves.width > 1 && `mean of ${whole(curves.width)} ${scene.unit}s`;
  const finished = sum(curves.count);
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
                <Key key={label} colour={drawing.lines[line]?.colour ?? ""}>
                  {(isAlone && averaged && `${averaged}${seeds ? "" : ", range shaded"}`) || label}
                </Key>
              ))}
            {names && averaged && <span class="muted roomy">{averaged}</span>}
            {index === 0 && seeds > 0 && (
              <Key colour="curve">
                {isAlone && !averaged && title.length < 20 && "mean of "}
                {whole(seeds)} seeds
                {isAlone && `, middle half${title.length < 20 || !averaged ? " shaded" : ""}`}
              </Key>
            )}
            {Boolean(drawing.rug?.length) && <span class="key rug">target syncs</span>}
          </Chart>
        );
      })}
    </section>
  );
}
