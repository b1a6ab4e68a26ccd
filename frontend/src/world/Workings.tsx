/** How far a step reaches beyond one value: a backup's arrows, waiting moves, traces and plans. */

import { short } from "../format";
import { isRacing, type View } from "../state/view";
import type { Point } from "./board";
import { hasActionValues } from "./layers";
import type { Fan } from "./marks";

/** Defines `url(#hatch)`, for what is unvisited. */
export const Hatch = () => (
  <pattern
    id="hatch"
    width="6"
    height="6"
    patternUnits="userSpaceOnUse"
    patternTransform="rotate(45)"
  >
    <rect width="6" height="6" fill="var(--card)" />
    <path d="M3 0v6" stroke="var(--hatch)" stroke-width="1.2" />
  </pattern>
);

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

interface Props {
  view: View;
  fan?: Fan;
  /** The distance between neighbouring states. */
  size: number;
  /** Whether numbers stand where a line through the states would go. */
  isNumbered?: boolean;
  /** Where a state is, or a free place in one of its actions. Null if it is not in the picture. */
  spot(state: number, action: number | null): Point | null;
}

const SMALLEST_LABELLED = 64;

/** An arrow keeps to one side of the straight way, which has numbers on it. */
function arrowBetween(from: Point, to: Point, size: number, clear = 0.34) {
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
function loop([middleX, middleY]: Point, size: number, others: Point[]) {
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

function Arrows({ fan, size, spot }: Omit<Props, "view"> & { fan: Fan }) {
  const from = spot(fan.from, null);
  if (!from) return null;
  const ends = [...fan.to.keys()].map((state) => spot(state, null)).filter((end) => end !== null);
  return [...fan.to].map(([state, chance]) => {
    const to = spot(state, null);
    if (!to) return null;
    const { line, head, middle } =
      state === fan.from ? loop(from, size, ends) : arrowBetween(from, to, size);
    const width = Math.max(0.6, Math.min(1, size / 70)) * (2 + 3 * chance);
    return (
      <g key={state} class="fan source">
        <path class="halo" d={line + head} stroke-width={width + 3} />
        <path d={line + head} stroke-width={width} />
        {size >= SMALLEST_LABELLED && chance < 1 && (
          <text x={middle[0]} y={middle[1] + 4.5} font-size={size > 100 ? 15 : 12}>
            {short(chance, 2)}
          </text>
        )}
      </g>
    );
  });
}

/** An arrow for each move, across the edge between two cells and so clear of their numbers. */
function Hops({ points, size }: { points: (Point | null)[]; size: number }) {
  const arrows = points.flatMap((to, at) => {
    const from = points[at - 1];
    if (!from || !to || String(from) === String(to)) return [];
    const { line, head } = arrowBetween(from, to, size, 0.38);
    return line + head;
  });
  const [d, width] = [[...new Set(arrows)].join(""), Math.max(1.5, Math.min(4, size / 24))];
  return (
    <g class="fan hops updated">
      <path class="halo" d={d} stroke-width={width + 2.5} />
      <path d={d} stroke-width={width} />
    </g>
  );
}

export function Workings({ view, fan, size, spot, isNumbered }: Props) {
  const {
    move,
    trail = [],
    traces = [],
    planned = [],
  } = isRacing(view) ? { move: null } : view.latest;
  const column = (action = 0) => (hasActionValues(view) ? action : 0);
  const route = trail.length && move ? [...trail, move.next_state] : [];
  const points = route.map((state) => spot(state, null));
  const radius = Math.max(2.5, Math.min(10, 3 + size * 0.055));
  return (
    <>
      {route.length > 0 && isNumbered && <Hops points={points} size={size} />}
      {route.length > 0 && !isNumbered && (
        <path
          class="trail updated"
          stroke-width={Math.max(2, Math.min(9, size / 11))}
          d={points
            .map((point, at) => (point ? `${points[at - 1] ? "L" : "M"}${point}` : ""))
            .join("")}
        />
      )}
      {traces.map(([state = 0, action, trace = 0]) => {
        const place = trace > 0.01 && spot(state, column(action));
        const r = radius * Math.sqrt(Math.min(trace, 2));
        return (
          place && (
            <circle key={`${state} ${action}`} class="trace" cx={place[0]} cy={place[1]} r={r} />
          )
        );
      })}
      {[...new Map(planned.map((plan) => [`${plan[0]} ${plan[1]}`, plan]))].map(
        ([key, [state = 0, action]]) => {
          const [place, r] = [spot(state, column(action)), radius * 0.9];
          return (
            place && (
              <path
                key={key}
                class="plan"
                d={`M${place}m0 ${-r}l${r} ${r}l${-r} ${r}l${-r} ${-r}z`}
              />
            )
          );
        },
      )}
      {fan && <Arrows fan={fan} size={size} spot={spot} />}
    </>
  );
}
