/** A world laid out as cells. Taxi has more states than cells, so it shows one slice at a time. */

import type { GridPicture, Scene, TaxiPicture } from "../api/generated";
import type { Size } from "../useSize";

export interface Board {
  rows: number;
  columns: number;
  /** One character a cell: . floor, # wall, S start, T terminal, C cliff. */
  kinds: string;
  payouts: Record<string, number>;
  wind: number[];
  /** For each action, quarter turns clockwise from up; null if it is not a direction. */
  turns: (number | null)[];
  stateAt(cell: number): number;
  cellOf(state: number): number;
}

const DIRECTIONS = ["up", "right", "down", "left"];

const turnsOf = ({ actions }: Scene) =>
  actions.map((name) => (DIRECTIONS.includes(name) ? DIRECTIONS.indexOf(name) : null));

export const gridBoard = (scene: Scene, { rows, payouts, wind }: GridPicture): Board => ({
  rows: rows.length,
  columns: rows[0]?.length ?? 0,
  kinds: rows.join(""),
  payouts,
  wind: wind.some(Boolean) ? wind : [],
  turns: turnsOf(scene),
  stateAt: (cell) => cell,
  cellOf: (state) => state,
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

/** Below this size a cell is one colour, with no triangles. */
export const SMALLEST_SPLIT_CELL = 22;
