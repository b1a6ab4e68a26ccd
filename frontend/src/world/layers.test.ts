import { expect, test } from "vitest";
import type { Truth } from "../api/generated";
import type { View } from "../state/view";
import { colourer } from "./colours";
import { layerOf } from "./layers";
import { marksOf } from "./marks";
import { valueScale } from "./scales";

const truth = { v: [0.9, 0.8, 0], greedy: [2, 2, 3], scale: [0, 0.9] } as Truth;

/** A corridor whose first cell has just been updated by a move that stayed put. */
const view = {
  step: 1,
  status: "paused",
  scene: {
    picture: { kind: "grid", rows: ["S.T"], payouts: { 2: 1 } },
    actions: ["left", "right"],
    method: {},
    truths: [truth],
  },
  values: {
    v: [0.25, 0, 0],
    q: [
      [0.1, 0.25],
      [0, 0],
      [0, 0],
    ],
  },
  greedy: [2, 3, 3],
  visits: [
    [1, 0],
    [0, 0],
    [0, 0],
  ],
  latest: {
    move: { state: 0, action: 0, next_state: 0, reward: -1 },
    update: {
      step: 1,
      state: 0,
      column: 0,
      reward: -1,
      next_state: 0,
      old: 0.3,
      new: 0.1,
      alpha: 0.2,
      target: -0.7,
      next_value: 0.3,
      next_action: null,
      discount: 1,
      trace: 1,
    },
  },
} as unknown as View;

test("what was never visited is blank rather than zero, and has no arrow", () => {
  const q = layerOf("Q", view, truth);
  expect([q.ofAction?.(0, 0), q.ofAction?.(0, 1), q.ofState(1)]).toEqual([0.1, null, null]);
  expect([q.arrows?.(0), q.arrows?.(1)]).toEqual([2, 0]);
  expect(layerOf("True", view, truth).ofState(1)).toBe(0.8);
});

test("the error is the estimate minus the truth", () => {
  expect(layerOf("Error", view, truth).ofState(0)).toBeCloseTo(-0.65);
});

test("the scale follows the truth and not the estimates", () => {
  const wild = { ...view, values: { v: [500, 0, 0], q: null } };
  expect(valueScale(wild)).toEqual({ palette: "value", low: 0, high: 1 });
});

test("zero is neutral, and values past the scale take the colour of its end", () => {
  const colour = colourer({ palette: "value", low: -20, high: 0 }, false);
  expect(colour(-100)).toBe(colour(-20));
  expect(Math.min(...colour(0).channels)).toBeGreaterThan(230);
});

test("the source of a move that stayed put is the action that was best before the update", () => {
  expect(marksOf(view)).toMatchObject({ source: { state: 0, action: 0 }, change: "0.300 → 0.100" });
});
