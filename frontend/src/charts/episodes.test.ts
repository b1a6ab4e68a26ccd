import { expect, test } from "vitest";
import type { Curves } from "../api/generated";
import { curvesUpTo, episodesAt } from "./episodes";

// Two episodes of 10 steps, then two of 4.
const curves = { count: [2, 2], series: { steps: { mean: [10, 4] } } } as unknown as Curves;

test("a step is placed among the episodes by their lengths", () => {
  expect([0, 5, 20, 26, 99].map((step) => episodesAt(curves, step))).toEqual([0, 0.5, 2, 3.5, 4]);
});

test("curves stop before a bucket that holds an episode still to come", () => {
  const column = [1, 2, 3];
  const series = { steps: { mean: column, min: column, max: column } };
  const curves = { width: 4, episode: [2.5, 6.5, 9.5], count: [4, 4, 2], series };
  expect(curvesUpTo(curves, 7).series.steps).toEqual({ mean: [1], min: [1], max: [1] });
  expect(curvesUpTo(curves, 8).episode).toEqual([2.5, 6.5]);
  expect(curvesUpTo(curves, 10)).toEqual(curves);
});
