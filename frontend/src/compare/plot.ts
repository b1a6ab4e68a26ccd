/** The uPlot chart under a figure, which gives the axes and the pointer. */

import "uplot/dist/uPlot.min.css";
import uPlot from "uplot";
import { compact, short, whole } from "../format";
import { font } from "../lettering";
import type { Size } from "../useSize";
import type { Figure, Scale } from "./figure";
import { type Inks, Painter } from "./paint";

const KEY_WIDTH = 86;

/** Enough digits to tell the ticks apart, however far in the zoom is. */
function tickLabels(ticks: (number | null)[]): string[] {
  const values = ticks.map((tick) => (tick === null ? null : Number(tick.toPrecision(10))));
  const isRound = values.every((value) => value === null || Number(value.toPrecision(3)) === value);
  const write = (value: number) =>
    isRound ? compact(value) : value % 1 ? short(value, 10) : whole(value);
  return values.map((value) => (value === null ? "" : write(value)));
}

function axisOf(scale: () => Scale, inks: Inks, zoom: number, isUpright: boolean): uPlot.Axis {
  const { label, names } = scale();
  const space = (isUpright ? 34 : 80) * zoom;
  return {
    label,
    stroke: inks.muted,
    font: font(14 * zoom),
    labelFont: font(14 * zoom, 600),
    labelSize: 22 * zoom,
    size: (isUpright ? 56 : 26) * zoom,
    gap: 6 * zoom,
    space,
    ticks: { show: false },
    grid: { show: !names, stroke: inks.grid, width: zoom },
    values: (_, ticks) =>
      names ? ticks.map((at) => scale().names?.[at] ?? "") : tickLabels(ticks),
    ...(names && {
      splits({ bbox }: uPlot) {
        const count = scale().names?.length ?? 0;
        const room = (isUpright ? bbox.height : bbox.width) / uPlot.pxRatio / (0.55 * space);
        const every = Math.ceil(count / Math.max(1, room));
        return Array.from({ length: Math.ceil(count / every) }, (_, at) => at * every);
      },
    }),
  };
}

/** What a plot was made with, and cannot change. */
export const shapeOf = ({ x, y, heat }: Figure) =>
  JSON.stringify(
    [x, y].map(({ label, isLog, names }) => [label, isLog, Boolean(names), Boolean(heat)]),
  );

/** `zoom` scales all lettering and lines, for print. */
export function createFigure(
  parent: HTMLElement,
  size: Size,
  first: Figure,
  inks: Inks,
  zoom: number,
  hooks: uPlot.Hooks.Arrays = {},
) {
  let figure = first;
  const scaleOf = (side: "x" | "y"): uPlot.Scale => ({
    time: false,
    distr: first[side].isLog ? 3 : 1,
    range: () => figure[side].range,
  });
  const data = (): uPlot.AlignedData => [figure.x.range, figure.y.range];
  const plot = new uPlot(
    {
      ...size,
      padding: [10 * zoom, (first.heat ? KEY_WIDTH : 22) * zoom, 0, 0],
      legend: { show: false },
      cursor: {
        x: !first.heat,
        y: false,
        points: { show: false },
        drag: { x: !first.heat, y: !first.heat, uni: 30, dist: 8, setScale: false },
        bind: { dblclick: () => null },
      },
      scales: { x: scaleOf("x"), y: scaleOf("y") },
      axes: [axisOf(() => figure.x, inks, zoom, false), axisOf(() => figure.y, inks, zoom, true)],
      series: [{}, { paths: () => null, points: { show: false } }],
      hooks: { ...hooks, draw: [(self) => new Painter(self, figure, inks, zoom).paint()] },
    },
    data(),
    parent,
  );
  return {
    plot,
    draw(next: Figure) {
      figure = next;
      plot.setData(data());
    },
  };
}
