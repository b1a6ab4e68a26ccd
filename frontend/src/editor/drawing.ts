/** What the editor does to a grid and its policy. Each function returns a new drawing. */

import type { Grid, Scene } from "../api/generated";
import { isObject } from "../state/request";
import { actionsIn } from "../state/view";

export interface Drawing {
  grid: Grid;
  /** As the method's `policy` setting holds it. */
  policy: unknown;
}

export const CELL_BRUSHES = { wall: "#", floor: ".", start: "S" };
/** The legend that each goes in, and the letters that it takes first. */
export const PAYING_BRUSHES = {
  terminal: ["rewards", "GPT"],
  reward: ["bonuses", "RB"],
  cliff: ["cliffs", "C"],
} as const;
export const WIND_BRUSHES = { "wind up": 1, "wind down": -1 };
export const POLICY_BRUSHES = { up: "u", right: "r", down: "d", left: "l", random: "*" };

export type PayingBrush = keyof typeof PAYING_BRUSHES;
export type Brush =
  keyof typeof CELL_BRUSHES | PayingBrush | keyof typeof WIND_BRUSHES | keyof typeof POLICY_BRUSHES;

const LEGENDS = ["rewards", "bonuses", "cliffs", "portals"] as const;
const LETTERS = "ABCDEFGHIJKLMNOPQRTUVWXYZ0123456789abcdefghijklmnopqrtuvwxyz";
const ARROWS = Object.values(POLICY_BRUSHES);

export const isOneOf = <Set extends object>(set: Set, brush: Brush): brush is Brush & keyof Set =>
  brush in set;

export const sizeOf = ({ rows }: Grid) => ({ columns: [...rows[0]].length, rows: rows.length });

const cellsOf = ({ rows }: Grid) => [...rows.join("")];

const rowsOf = <Cell>(cells: Cell[], width: number) =>
  Array.from({ length: cells.length / width }, (_, row) =>
    cells.slice(row * width, (row + 1) * width),
  );

/** Letters that are no longer on the map leave its legends. */
function withCells(grid: Grid, cells: string[], width = sizeOf(grid).columns): Grid {
  const used = new Set(cells);
  const legends = LEGENDS.map((legend) => [
    legend,
    Object.fromEntries(Object.entries(grid[legend] ?? {}).filter(([letter]) => used.has(letter))),
  ]);
  const rows = rowsOf(cells, width).map((row) => row.join(""));
  return { ...grid, ...Object.fromEntries(legends), rows };
}

function letterFor(grid: Grid, brush: PayingBrush, amount: number): string {
  const [legend, favourites] = PAYING_BRUSHES[brush];
  const isFree = (letter: string) => LEGENDS.every((each) => !(letter in (grid[each] ?? {})));
  const same = Object.entries(grid[legend] ?? {}).find(([, pays]) => pays === amount)?.[0];
  let code = 0xc0;
  while (!isFree(String.fromCodePoint(code))) code++;
  return same ?? [...(favourites + LETTERS)].find(isFree) ?? String.fromCodePoint(code);
}

/** One entry a cell. A policy that has only a name is read off the exact one, `bits`. */
function policyEntries({ grid, policy }: Drawing, bits: number[]): unknown[] {
  const cells = cellsOf(grid);
  if (!Array.isArray(policy)) {
    const arrow = (cell: number) => ARROWS[actionsIn(bits[cell])[0] ?? -1] ?? "*";
    return cells.map((_, cell) => (policy === "random" ? "*" : arrow(cell)));
  }
  const entries = policy.length === cells.length ? policy : [...policy.join("")];
  // What stands for a wall or a terminal is no action, and it may become floor.
  return entries.map((entry) => (entry === null || /^[.#GPTC ]$/.test(entry) ? "*" : entry));
}

const policyOf = (entries: unknown[], width: number) =>
  entries.every((entry) => typeof entry === "string" && entry.length === 1)
    ? rowsOf(entries, width).map((row) => row.join(""))
    : entries;

export function painted(
  drawing: Drawing,
  stroke: number[],
  brush: Brush,
  amount: number,
  { truths }: Pick<Scene, "truths">,
): Drawing {
  const { grid } = drawing;
  const { columns } = sizeOf(grid);
  const touched = new Set(stroke);
  const fill = <Cell>(cells: Cell[], mark: Cell) =>
    cells.map((cell, at) => (touched.has(at) ? mark : cell));
  const entries = policyEntries(drawing, truths[0]?.greedy ?? []);
  if (isOneOf(POLICY_BRUSHES, brush)) {
    return { grid, policy: policyOf(fill(entries, POLICY_BRUSHES[brush]), columns) };
  }
  const policy = Array.isArray(drawing.policy) ? policyOf(entries, columns) : drawing.policy;
  if (isOneOf(WIND_BRUSHES, brush)) {
    const blown = new Set(stroke.map((cell) => cell % columns));
    const wind = Array.from(
      { length: columns },
      (_, column) => (grid.wind?.[column] ?? 0) + (blown.has(column) ? WIND_BRUSHES[brush] : 0),
    );
    return { grid: { ...grid, wind: wind.some(Boolean) ? wind : [] }, policy };
  }
  if (isOneOf(CELL_BRUSHES, brush)) {
    return { grid: withCells(grid, fill(cellsOf(grid), CELL_BRUSHES[brush])), policy };
  }
  const [legend, letter] = [PAYING_BRUSHES[brush][0], letterFor(grid, brush, amount)];
  const named = { ...grid, [legend]: { ...grid[legend], [letter]: amount } };
  return { grid: withCells(named, fill(cellsOf(grid), letter)), policy };
}

/** The bottom left corner stays put, so every cell keeps its name. */
export function resized(drawing: Drawing, columns: number, rows: number): Drawing {
  const { grid, policy } = drawing;
  const old = sizeOf(grid);
  const cropped = <Cell>(cells: Cell[], blank: Cell) =>
    Array.from({ length: columns * rows }, (_, cell) => {
      const [row, column] = [Math.floor(cell / columns) + old.rows - rows, cell % columns];
      return (column < old.columns ? cells[row * old.columns + column] : undefined) ?? blank;
    });
  const lost = Object.entries(grid.portals ?? {}).flatMap(([letter, { to }]) =>
    to[0] > columns || to[1] > rows ? [letter] : [],
  );
  const cells = cropped(cellsOf(grid), ".").map((cell) => (lost.includes(cell) ? "." : cell));
  if (!cells.includes("S")) cells[(rows - 1) * columns] = "S";
  const wind = Array.from({ length: columns }, (_, column) => grid.wind?.[column] ?? 0);
  return {
    grid: withCells({ ...grid, wind: wind.some(Boolean) ? wind : [] }, cells, columns),
    policy: Array.isArray(policy)
      ? policyOf(cropped(policyEntries(drawing, []), "*"), columns)
      : policy,
  };
}

/** A merge patch that holds all of `after`, since the world may until now have had only a name. */
export function replacing(before: unknown, after: unknown): unknown {
  if (!isObject(before) || !isObject(after)) return after ?? null;
  const names = Object.keys({ ...before, ...after });
  return Object.fromEntries(names.map((name) => [name, replacing(before[name], after[name])]));
}
