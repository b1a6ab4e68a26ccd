/** One uPlot chart, in the page's style. */

import uPlot from "uplot";
import { font } from "../lettering";
import "uplot/dist/uPlot.min.css";
import { compact, powerText, short } from "../format";
import { sharpness } from "../state/display";
import { ink } from "../state/theme";
import { decades, type Range } from "./ranges";

export interface Line {
  /** The name of a theme colour, or a hex code. */
  colour: string;
  x: number[];
  y: (number | null)[];
}

export interface Mark {
  label: string;
  value: number;
}

export interface Drawing {
  /** What the time axis counts. */
  unit: string;
  /** The least and greatest values behind the first line. */
  band?: [Line, Line];
  lines: Line[];
  marks: Mark[];
  /** Where the run's settings or world were changed. */
  changes: { at: number; label: string }[];
  /** The moment on show, if there is more after it. */
  now: number | null;
  /** Episodes to tick along the axis. */
  rug?: number[];
  x: Range;
  y: Range;
  isLog?: boolean;
}

/** A chart is made larger by the sharpness, and scaled back by its style. */
const unit = () => uPlot.pxRatio * sharpness.value;

function drawMarks({ ctx, bbox, valToPos }: uPlot, marks: Mark[], colour: string, halo: string) {
  const ratio = unit();
  ctx.save();
  ctx.font = font(13 * ratio, 500);
  ctx.textAlign = "right";
  ctx.lineJoin = "round";
  marks.forEach(({ label, value }, index) => {
    const y = Math.round(valToPos(value, "y", true));
    ctx.strokeStyle = ctx.fillStyle = colour;
    ctx.lineWidth = 1.25 * ratio;
    ctx.setLineDash([5 * ratio, 4 * ratio]);
    ctx.beginPath();
    ctx.moveTo(bbox.left, y);
    ctx.lineTo(bbox.left + bbox.width, y);
    ctx.stroke();
    // Later marks lie lower, so their labels hang below the line and never collide.
    ctx.textBaseline = index ? "top" : "bottom";
    const place = [bbox.left + bbox.width, y + (index ? 4 : -2) * ratio] as const;
    ctx.setLineDash([]);
    ctx.strokeStyle = halo;
    ctx.lineWidth = 4 * ratio;
    ctx.strokeText(`${label} ${short(value)}`, ...place);
    ctx.fillText(`${label} ${short(value)}`, ...place);
  });
  ctx.restore();
}

function drawRug({ ctx, bbox, valToPos }: uPlot, episodes: number[], colour: string) {
  ctx.fillStyle = colour;
  const height = 6 * unit();
  for (const episode of episodes) {
    ctx.fillRect(valToPos(episode, "x", true), bbox.top + bbox.height - height, unit(), height);
  }
}

/** A label is left out where it would run into the next change. */
function drawChanges(
  { ctx, bbox, valToPos }: uPlot,
  { changes }: Drawing,
  colour: string,
  halo: string,
) {
  const ratio = unit();
  const [bottom, right] = [bbox.top + bbox.height, bbox.left + bbox.width];
  ctx.save();
  ctx.font = font(13 * ratio, 600);
  ctx.textAlign = "left";
  ctx.textBaseline = "bottom";
  ctx.lineJoin = "round";
  ctx.lineWidth = 4 * ratio;
  [ctx.fillStyle, ctx.strokeStyle] = [colour, halo];
  let free = Number.POSITIVE_INFINITY;
  for (const { at, label } of changes.toReversed()) {
    const x = Math.round(valToPos(at, "x", true));
    ctx.fillRect(x, bbox.top, ratio, bbox.height);
    const width = ctx.measureText(label).width + 8 * ratio;
    const left = x + width > right ? x - width : x;
    if (left + width <= free) {
      ctx.strokeText(label, left + 4 * ratio, bottom - 2 * ratio);
      ctx.fillText(label, left + 4 * ratio, bottom - 2 * ratio);
    }
    free = Math.min(free, left + width <= free ? left : x);
  }
  ctx.restore();
}

/** What comes after the moment on show is faded, but stays there to be clicked. */
function drawNow({ ctx, bbox, valToPos }: uPlot, now: number | null, colour: string, veil: string) {
  if (now === null) return;
  const [x, ratio] = [valToPos(now, "x", true), unit()];
  ctx.save();
  ctx.fillStyle = veil;
  ctx.globalAlpha = 0.75;
  ctx.fillRect(x, bbox.top - ratio, bbox.left + bbox.width - x + ratio, bbox.height + 2 * ratio);
  ctx.globalAlpha = 1;
  ctx.fillStyle = colour;
  ctx.fillRect(x - ratio, bbox.top, 2 * ratio, bbox.height);
  ctx.restore();
}

const isLonePoint = ({ data }: uPlot, series: number) =>
  Array.from(data[series] ?? []).filter((value) => value != null).length === 1;

function tickLabels(ticks: number[]) {
  const labels = ticks.map(compact);
  return new Set(labels).size === labels.length ? labels : ticks.map((tick) => short(tick, 5));
}

const NO_LINE: Line = { colour: "", x: [], y: [] };

const dataOf = ({ band = [NO_LINE, NO_LINE], lines, isLog, y: [least] }: Drawing) =>
  uPlot.join(
    [...band, ...lines].map(({ x, y }) => [
      x,
      isLog ? y.map((value) => (value ? Math.max(value, least / 10) : null)) : y,
    ]),
  );

const paintOf = (colour: string) => (colour.startsWith("#") ? colour : ink(colour));

/** Returns a function that redraws. The number and colours of the lines cannot change. */
export function createPlot(
  parent: HTMLElement,
  size: { width: number; height: number },
  first: Drawing,
  onHover: (x: number | null) => void,
  onPick: (x: number) => void,
) {
  let drawing = first;
  const px = sharpness.value;
  const [text, halo, violet, orange] = [ink("text"), ink("card"), ink("source"), ink("updated")];
  const axis: uPlot.Axis = {
    stroke: ink("muted"),
    font: font(13 * px, 400),
    ticks: { show: false },
    gap: 3 * px,
    values: (_, ticks) => tickLabels(ticks.map((tick) => Number(tick.toPrecision(10)))),
  };
  const edge = { stroke: "transparent", spanGaps: true, points: { show: false } };
  const plot = new uPlot(
    {
      width: size.width * px,
      height: size.height * px,
      padding: [(first.marks.length ? 17 : 8) * px, 16 * px, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false }, points: { show: false } },
      scales: {
        x: { time: false, range: () => drawing.x },
        y: { range: () => drawing.y, distr: first.isLog ? 3 : 1 },
      },
      axes: [
        {
          ...axis,
          size: 24 * px,
          gap: 7 * px,
          space: 60 * px,
          grid: { show: false },
          incrs: WHOLE_STEPS,
          values: (_, ticks) => ticks.map((tick) => (tick ? compact(tick) : first.unit)),
        },
        {
          ...axis,
          size: 42 * px,
          space: 24 * px,
          grid: { stroke: ink("grid"), width: px },
          ...(first.isLog && {
            splits: ({ bbox }: uPlot) => decades(drawing.y, bbox.height / unit() / 22),
            filter: (_: uPlot, ticks: number[]) => ticks,
            values: (_: uPlot, ticks: number[]) => ticks.map(powerText),
          }),
        },
      ],
      series: [
        {},
        edge,
        edge,
        ...first.lines.map(({ colour }) => ({
          stroke: paintOf(colour),
          width: (colour === "text" ? 1.25 : 1.75) * px,
          spanGaps: true,
          points: { show: isLonePoint, fill: paintOf(colour) },
        })),
      ],
      bands: [{ series: [2, 1], fill: ink("band") }],
      hooks: {
        draw: [
          (self) => drawRug(self, drawing.rug ?? [], violet),
          (self) => drawNow(self, drawing.now, orange, halo),
          (self) => drawChanges(self, drawing, violet, halo),
          (self) => drawMarks(self, drawing.marks, text, halo),
        ],
        setCursor: [
          ({ cursor: { idx }, data }) => onHover(idx == null ? null : (data[0][idx] ?? null)),
        ],
      },
    },
    dataOf(first),
    parent,
  );
  plot.over.addEventListener("click", ({ clientX }) =>
    onPick(plot.posToVal(clientX - plot.over.getBoundingClientRect().left, "x")),
  );
  return {
    draw(next: Drawing) {
      drawing = next;
      plot.setData(dataOf(next));
      plot.setScale("x", { min: next.x[0], max: next.x[1] });
    },
    destroy: () => plot.destroy(),
  };
}

const WHOLE_STEPS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11].flatMap((power) =>
  [1, 2, 5].map((factor) => factor * 10 ** power),
);
