import { expect, test } from "vitest";
import type { Grid, Scene } from "../api/generated";
import { cellsBetween } from "../world/selectable";
import { type Brush, type Drawing, painted, replacing, resized } from "./drawing";

const grid: Grid = { rows: ["..G", "S#P"], rewards: { G: 1, P: -1 }, wind: [] };
const drawing: Drawing = { grid, policy: "optimal" };
// Right, right, and up or right at the start.
const scene = { truths: [{ greedy: [2, 2, 0, 3, 0, 0] }] } as Scene;
const paint = (cells: number[], brush: Brush, amount = 0, on = drawing) =>
  painted(on, cells, brush, amount, scene);

test("a terminal shares the letter of one that pays the same, and a lost letter is dropped", () => {
  expect(paint([0], "terminal", 1).grid).toMatchObject({ rows: ["G.G", "S#P"] });
  const { rows, rewards } = paint([5], "terminal", 7).grid;
  expect([rows, rewards]).toEqual([["..G", "S#T"], { G: 1, T: 7 }]);
});

test("a stroke adds wind once to each column that it crosses", () => {
  const windy = paint([1, 4, 5], "wind up");
  expect(windy.grid.wind).toEqual([0, 1, 1]);
  expect(paint([1, 2], "wind down", 0, windy).grid.wind).toEqual([]);
});

test("a painted policy starts from the one that had only a name", () => {
  expect(paint([1], "down").policy).toEqual(["rd*", "u**"]);
  expect(paint([1], "down", 0, { grid, policy: "random" }).policy).toEqual(["*d*", "***"]);
  const mixed = [[0.5, 0.5, 0, 0], "up", null, 0, null, null];
  expect(paint([1], "left", 0, { grid, policy: mixed }).policy).toEqual([
    [0.5, 0.5, 0, 0],
    "l",
    "*",
    0,
    "*",
    "*",
  ]);
});

test("resizing keeps the bottom left, and with it every cell's name", () => {
  const larger = resized({ grid, policy: ["rr.", "u#."] }, 4, 3);
  expect(larger.grid.rows).toEqual(["....", "..G.", "S#P."]);
  expect(larger.policy).toEqual(["****", "rr**", "u***"]);
  expect(
    resized({ grid: { ...grid, rows: ["..S", "..G"] }, policy: null }, 2, 1).grid,
  ).toMatchObject({ rows: ["S."], rewards: {} });
});

test("a patch removes what is gone", () => {
  const after = { rows: ["S.G"], rewards: { G: 1 } };
  expect(replacing(grid, after)).toEqual({ rows: ["S.G"], rewards: { G: 1, P: null }, wind: null });
});

test("a fast drag leaves no gaps", () => {
  expect(cellsBetween(0, 13, 10)).toEqual([0, 1, 12, 13]);
});
