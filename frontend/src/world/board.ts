/** A world laid out as cells. Taxi has more states than cells, so it shows one slice at a time. */

import type { GridPicture, Jump, Scene, StateTable, TaxiPicture } from "../api/generated";
import type { Size } from "../useSize";

export interface Board {
  rows: number;
  columns: number;
  /** One character a cell: . floor, # wall, S start, T terminal, C cliff, space none. */
  kinds: string;
  payouts: Record<string, number>;
  wind: number[];
  bonuses?: Record<string, number>;
  portals?: Jump[];
  dead_end?: string;
  /** Of the rows from the top, and of the columns. Without them, both are numbered. */
  names?: Pick<StateTable, "rows" | "columns">;
  /** A mark for each action, where actions are not directions at all. */
  initials?: string[];
  /** For each action, quarter turns clockwise from up; null if it is not a direction. */
  turns: (number | null)[];
  stateAt(cell: number): number;
  /** −1 if it is on another board. */
  cellOf(state: number): number;
}

export const DIRECTIONS = ["up", "right", "down", "left"];

const turnsOf = ({ actions }: Scene) =>
  actions.map((name) => (DIRECTIONS.includes(name) ? DIRECTIONS.indexOf(name) : null));

export const gridBoard = (scene: Scene, { rows, wind, ...picture }: GridPicture): Board => ({
  ...picture,
  rows: rows.length,
  columns: rows[0]?.length ?? 0,
  kinds: rows.join(""),
  wind: wind.some(Boolean) ? wind : [],
  turns: turnsOf(scene),
  stateAt: (cell) => cell,
  cellOf: (state) => state,
});

/** A letter for each action if that tells them apart, and otherwise its number. */
export function initialsOf(actions: string[]): string[] {
  const letters = actions.map((name) => ([...name][0] ?? "").toUpperCase());
  return new Set(letters).size === letters.length ? letters : actions.map((_, at) => `${at + 1}`);
}

export const tableBoard = ({ actions }: Scene, { first, count, ...names }: StateTable): Board => ({
  rows: names.rows.length,
  columns: names.columns.length,
  kinds: ".".repeat(count).padEnd(names.rows.length * names.columns.length),
  payouts: {},
  wind: [],
  names,
  initials: initialsOf(actions),
  turns: actions.map(() => null),
  stateAt: (cell) => first + Math.min(cell, count - 1),
  cellOf: (state) => (state >= first && state < first + count ? state - first : -1),
});

/** Where the passenger is and wants to go. A passenger past the last stand is aboard. */
export interface Errand {
  passenger: number;
  destination: number;
}

const standCount = (picture: TaxiPicture) => Object.keys(picture.stands).length;

export function errandOf(picture: TaxiPicture, state: number): Errand {
  const stands = standCount(picture);
  return { passenger: Math.floor(state / stands) % (stands + 1), destination: state % stands };
}

export function taxiBoard(scene: Scene, picture: TaxiPicture, errand: Errand): Board {
  const stands = standCount(picture);
  const errands = (stands + 1) * stands;
  return {
    rows: picture.size,
    columns: picture.size,
    kinds: ".".repeat(picture.size ** 2),
    payouts: {},
    wind: [],
    turns: turnsOf(scene),
    stateAt: (cell) => cell * errands + errand.passenger * stands + errand.destination,
    cellOf: (state) => Math.floor(state / errands),
  };
}

export interface Layout {
  cell: number;
  /** The space between two cells. */
  gap: number;
  width: number;
  height: number;
}

/** Room for the row numbers on the left, and the column numbers and winds below. */
export const MARGIN = 22;
const LARGEST_CELL = 170;

export function layOut(board: Board, room: Size): Layout {
  const below = board.wind.length ? 2 * MARGIN : MARGIN;
  const fit = Math.min((room.width - MARGIN) / board.columns, (room.height - below) / board.rows);
  const cell = Math.max(0.1, Math.min(LARGEST_CELL, fit >= 4 ? Math.floor(fit) : fit));
  const gap = cell >= 70 ? 4 : cell >= 36 ? 2 : cell >= 14 ? 1 : 0;
  return { cell, gap, width: cell * board.columns, height: cell * board.rows };
}

export const centreOf = ({ columns }: Board, { cell: size }: Layout, cell: number) =>
  [((cell % columns) + 0.5) * size, (Math.floor(cell / columns) + 0.5) * size] as const;

/** The two outer corners of an action's triangle, in half sides from the centre of its cell. */
export const CORNERS = [
  [-1, -1, 1, -1],
  [1, -1, 1, 1],
  [1, 1, -1, 1],
  [-1, 1, -1, -1],
] as const;

const SMALLEST_SPLIT_CELL = 22;

/** Whether each action has a triangle. If not, a cell is one colour. */
export const canSplit = (board: Board, { cell }: Layout) =>
  cell >= SMALLEST_SPLIT_CELL && !board.initials;

export type Point = readonly [number, number];
