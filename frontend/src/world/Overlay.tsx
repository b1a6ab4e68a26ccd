import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { View } from "../state/view";
import { type Board, CORNERS, centreOf, type Layout, SMALLEST_SPLIT_CELL } from "./board";
import type { Layer } from "./layers";
import { type Entry, marksOf } from "./marks";
import { Agent, Change } from "./moving";

interface Props {
  view: View;
  board: Board;
  layout: Layout;
  layer: Layer;
  selected: number | null;
  /** Drawn under the marks, and in place of the usual agent. */
  scenery?: ComponentChildren;
  agent?: ComponentChildren;
}

/** Numbers every row or column if there is room, and otherwise every 5th, 10th or 50th. */
function ticks(count: number, cell: number): number[] {
  const every = [1, 5, 10, 50].find((step) => step * cell >= 22) ?? 100;
  return Array.from({ length: count }, (_, i) => i + 1).filter((n) => n === 1 || n % every === 0);
}

const Axes = ({ board, layout: { cell, height } }: Pick<Props, "board" | "layout">) => (
  <g class="axes">
    {ticks(board.rows, cell).map((row) => (
      <text key={row} x={row > 99 ? -14 : -11} y={height - (row - 0.5) * cell + 5}>
        {row}
      </text>
    ))}
    {ticks(board.columns, cell).map((column) => (
      <text key={-column} x={(column - 0.5) * cell} y={height + 16}>
        {column}
      </text>
    ))}
    {cell >= 20 &&
      board.wind.map((wind, column) => (
        <text key={`wind ${column}`} class="wind" x={(column + 0.5) * cell} y={height + 38}>
          {wind ? `${wind > 0 ? "↑" : "↓"}${Math.abs(wind)}` : column === 0 && cell > 30 && "wind"}
        </text>
      ))}
  </g>
);

const MOST_LANDMARKS = 12;

/** Starts and terminals, which are lost among very small cells. */
function Landmarks({ board, layout }: Pick<Props, "board" | "layout">) {
  const found = useMemo(() => [...board.kinds.matchAll(/[ST]/g)], [board]);
  return (
    <g class="stand">
      {found.length <= MOST_LANDMARKS &&
        found.map(({ index, 0: kind }) => (
          <g key={index} transform={`translate(${centreOf(board, layout, index)})`}>
            <circle
              r={9}
              fill={
                kind === "S" ? "#3a4150" : (board.payouts[index] ?? 0) < 0 ? "#b42318" : "#1f5fbf"
              }
            />
            <text y={4} font-size={11}>
              {kind === "S" ? "S" : (board.payouts[index] ?? 0) < 0 ? "−" : "G"}
            </text>
          </g>
        ))}
    </g>
  );
}

export function Overlay({ view, board, layout, layer, selected, scenery, agent }: Props) {
  const { cell, gap, width, height } = layout;
  const half = (cell - gap) / 2;
  const isSplit = layer.ofAction && cell >= SMALLEST_SPLIT_CELL;
  const centre = (state: number) => centreOf(board, layout, board.cellOf(state));
  const isShown = (entry: Entry | null): entry is Entry =>
    entry !== null && board.stateAt(board.cellOf(entry.state)) === entry.state;

  const outline = ({ state, action }: Entry) => {
    const [x, y] = centre(state);
    const corners = isSplit && action !== null && CORNERS[board.turns[action] ?? -1];
    if (!corners) return `M${x - half} ${y - half}h${2 * half}v${2 * half}h${-2 * half}Z`;
    const [a, b, c, d] = corners.map((corner) => corner * half) as [number, number, number, number];
    // The tip is cut off, to leave the arrow in the middle of the cell in view.
    const tip = half > 38 ? 0.3 : 0.45;
    return `M${x + tip * a} ${y + tip * b}L${x + a} ${y + b}L${x + c} ${y + d}L${x + tip * c} ${y + tip * d}Z`;
  };

  // Where a number takes the middle of the cell, the agent keeps to a corner.
  const aside = !isSplit && layer.format && cell >= 32 ? half * 0.62 : 0;
  const place = (state: number) => {
    const [x, y] = centre(state);
    const shift = board.kinds[board.cellOf(state)] === "T" && cell >= 32 ? half * 0.62 : aside;
    return [x + shift, y - shift] as const;
  };
  const radius = Math.max(
    4.5,
    Math.min(16, cell * (aside ? 0.13 : isSplit && cell >= 80 ? 0.11 : 0.22)),
  );
  const marks = marksOf(view);
  const stroke = Math.max(2, Math.min(4.5, cell / 18));
  return (
    <svg class="overlay" width={width} height={height} aria-hidden="true">
      <Axes board={board} layout={layout} />
      {scenery}
      {cell < 14 && <Landmarks board={board} layout={layout} />}
      {layer.dots?.map(([state = 0, action = 0], index) => {
        if (!isShown({ state, action })) return null;
        // Each dot has its own spot in its action's triangle, so that repeats can be counted.
        const [a, b, c, d] = CORNERS[board.turns[action] ?? -1] ?? [0, 0, 0, 0];
        const [along, out] = [0.08 + 0.84 * ((index * 0.618) % 1), half * 0.91];
        const [x, y] = centre(state);
        const place = { cx: x + (a + (c - a) * along) * out, cy: y + (b + (d - b) * along) * out };
        return (
          <circle
            key={`${place.cx} ${place.cy}`}
            class="sampled"
            r={Math.max(2, Math.min(4.5, cell / 16))}
            {...place}
          />
        );
      })}
      {selected !== null && (
        <path class="selected" d={outline({ state: selected, action: null })} />
      )}
      {(["source", "updated"] as const).map((role) => {
        const entry = (layer.only ?? role) === role ? (marks?.[role] ?? null) : null;
        return (
          isShown(entry) && (
            <g key={`${role} ${view.step}`}>
              <path class="mark halo" stroke-width={stroke + 2.5} d={outline(entry)} />
              <path class={`mark ${role}`} stroke-width={stroke} d={outline(entry)} />
            </g>
          )
        );
      })}
      <Agent view={view} place={place}>
        {agent ?? <circle r={radius} style={{ strokeWidth: Math.max(1.5, radius / 5.5) }} />}
      </Agent>
      {marks && layer.isEstimate && isShown(marks.updated) && (
        <Change
          at={changePlace(view, marks.updated, centre, half)}
          width={width}
          text={marks.change}
        />
      )}
    </svg>
  );
}

/** On the cell's upper edge, unless the agent has just gone that way. */
function changePlace(
  { latest: { move } }: View,
  { state }: Entry,
  centre: (state: number) => readonly [number, number],
  half: number,
) {
  const [x, y] = centre(state);
  const wentUp = move !== null && centre(move.next_state)[1] < y;
  const distance = half > 50 ? half + 2 : half + 13;
  return [x, y + (wentUp ? distance : -distance)] as const;
}
