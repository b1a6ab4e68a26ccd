/** What is drawn on and around a board, and never moves. */

import { useMemo } from "preact/hooks";
import { short, signed } from "../format";
import { curve } from "./arrows";
import { type Board, centreOf, type Layout } from "./board";

interface Props {
  board: Board;
  layout: Layout;
}

/** Numbers every row or column if there is room, and otherwise every 5th, 10th or 50th. */
function ticks(count: number, cell: number): number[] {
  const every = [1, 5, 10, 50].find((step) => step * cell >= 22) ?? 100;
  return Array.from({ length: count }, (_, i) => i + 1).filter((n) => n === 1 || n % every === 0);
}

export const Axes = ({ board, layout: { cell, height } }: Props) => (
  <g class="axes">
    {ticks(board.rows, board.names ? 1.6 * cell : cell).map((row) => (
      <text key={row} x={row > 99 ? -14 : -11} y={height - (row - 0.5) * cell + 5}>
        {board.names?.rows.at(-row) ?? row}
      </text>
    ))}
    {ticks(board.columns, board.names ? 1.6 * cell : cell).map((column) => (
      <text key={-column} x={(column - 0.5) * cell} y={height + 16}>
        {board.names?.columns[column - 1] ?? column}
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
export function Landmarks({ board, layout }: Props) {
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

/** Rewards on the floor, and portals with the way that they lead. */
export function Prizes({ board, layout }: Props) {
  const { cell } = layout;
  const { bonuses = {}, portals = [] } = board;
  const prizes = [
    ...Object.entries(bonuses).map(([state, reward]) => ({ state: Number(state), reward })),
    ...portals,
  ];
  const size = Math.max(10, Math.min(15, cell * 0.16));
  return (
    <g class="prizes">
      {portals.map(({ state, to }) => {
        const way = curve(
          centreOf(board, layout, state),
          centreOf(board, layout, to),
          cell * 0.34,
          0.3,
        );
        return <path key={state} class="portal" d={way.line + way.head} />;
      })}
      {prizes.map(({ state, reward }) => {
        const [x, y] = centreOf(board, layout, state);
        const label = cell >= 30 ? signed(short(reward)) : "";
        const [width, height] = label
          ? [size * (0.64 * label.length + 0.7), size * 1.35]
          : [0.5 * cell, 0.5 * cell];
        const [left, top] = [
          x + cell / 2 - width - cell * 0.04,
          y + cell / 2 - height - cell * 0.04,
        ];
        return (
          <g key={state} data-gain={reward >= 0} transform={`translate(${left} ${top})`}>
            <rect width={width} height={height} rx={height / 2} />
            <text x={width / 2} y={size * 1.03} font-size={size}>
              {label}
            </text>
          </g>
        );
      })}
    </g>
  );
}
