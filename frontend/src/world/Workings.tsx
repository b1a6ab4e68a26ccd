/** How far a step reaches beyond one value: a backup's arrows, waiting moves, traces and plans. */

import { short } from "../format";
import { isRacing, type View } from "../state/view";
import { arrowBetween, loop } from "./arrows";
import type { Point } from "./board";
import { hasActionValues } from "./layers";
import type { Fan } from "./marks";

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
