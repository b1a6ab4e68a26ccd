import { expect, test } from "vitest";
import type { Curves } from "../api/generated";
import { episodesAt } from "./episodes";

// Two episodes of 10 steps, then two of 4.
const curves = { count: [2, 2], series: { steps: { mean: [10, 4] } } } as unknown as Curves;

test("a step is placed among the episodes by their lengths", () => {
  expect([0, 5, 20, 26, 99].map((step) => episodesAt(curves, step))).toEqual([0, 0.5, 2, 3.5, 4]);
});
