/** The paths of arrows. */

import type { Point } from "./board";

/** The two barbs of an arrow that comes from `from` and ends at `tip`. */
export function arrowHead([fromX, fromY]: Point, [x, y]: Point, length: number): string {
  const heading = Math.atan2(y - fromY, x - fromX);
  const barb = (turn: number) =>
    `${x - length * Math.cos(heading + turn)} ${y - length * Math.sin(heading + turn)}`;
  return `M${barb(0.55)}L${x} ${y}L${barb(-0.55)}`;
}

/** An arrow that stops `clear` short of both points, and bows by a share of its length. */
export function curve([x1, y1]: Point, [x2, y2]: Point, clear: number, bow: number) {
  const bend: Point = [(x1 + x2) / 2 + (y2 - y1) * bow, (y1 + y2) / 2 - (x2 - x1) * bow];
  const towardsBend = ([x, y]: Point): Point => {
    const share = clear / Math.hypot(bend[0] - x, bend[1] - y);
    return [x + (bend[0] - x) * share, y + (bend[1] - y) * share];
  };
  const [start, end] = [towardsBend([x1, y1]), towardsBend([x2, y2])];
  return {
    line: `M${start}Q${bend} ${end}`,
    head: arrowHead(bend, end, Math.max(4, Math.min(10, clear * 0.4))),
    middle: [(start[0] + end[0]) / 4 + bend[0] / 2, (start[1] + end[1]) / 4 + bend[1] / 2] as Point,
  };
}

/** An arrow keeps to one side of the straight way, which has numbers on it. */
export function arrowBetween(from: Point, to: Point, size: number, clear = 0.34) {
  const distance = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const aside = ([x, y]: Point, by: number): Point => [
    x + ((to[1] - from[1]) / distance) * by,
    y - ((to[0] - from[0]) / distance) * by,
  ];
  if (distance > 1.6 * size) return curve(from, to, 0.3 * size, 0.2);
  const arrow = curve(aside(from, 0.14 * size), aside(to, 0.14 * size), clear * distance, 0);
  const isUpright = Math.abs(to[0] - from[0]) < Math.abs(to[1] - from[1]);
  return { ...arrow, middle: aside(arrow.middle, isUpright ? 22 : 14) };
}

type Lane = [way: Point, corner: Point];

const LANES: Lane[] = [
  [
    [-1, 0],
    [-1, 1],
  ],
  [
    [0, 1],
    [1, 1],
  ],
  [
    [0, -1],
    [-1, -1],
  ],
  [
    [1, 0],
    [1, -1],
  ],
];

/** It takes a corner that no arrow's label does. */
export function loop([middleX, middleY]: Point, size: number, others: Point[]) {
  const isTaken = ([across, down]: Point) =>
    others.some(([x, y]) => Math.sign(x - middleX) === across && Math.sign(y - middleY) === down);
  const [, [across, down]] = LANES.find(([way]) => !isTaken(way)) ?? (LANES[0] as Lane);
  const [x, y, radius] = [middleX + 0.3 * size * across, middleY + 0.3 * size * down, 0.14 * size];
  return {
    line: `M${x} ${y - radius}a${radius} ${radius} 0 1 0 ${radius} ${radius}`,
    head: arrowHead([x + radius, y + radius], [x + radius, y - 2], radius * 0.5),
    middle: [x, y] as Point,
  };
}
