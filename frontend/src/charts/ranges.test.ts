import { expect, test } from "vitest";
import { decades, growingRange, logRange, valueRange } from "./ranges";

test("the episode axis grows in round steps up to the budget", () => {
  expect([3, 26, 420].map((reached) => growingRange(reached, 450)[1])).toEqual([20, 30, 450]);
});

test("one dreadful episode does not flatten the rest, and the optimum stays in view", () => {
  const [low, high] = valueRange([-2000, ...Array.from({ length: 99 }, (_, i) => -120 + i)], [-13]);
  expect(low).toBeGreaterThan(-300);
  expect(low).toBeLessThanOrEqual(-120);
  expect(high).toBeGreaterThanOrEqual(-13);
});

test.each([[[]], [[null]], [[5, 5]], [[0]]])("%j still has a range", (values) => {
  const [low, high] = valueRange(values, []);
  expect(high).toBeGreaterThan(low);
});

test("a log scale spans whole decades, whatever it cannot show", () => {
  expect(logRange([0, null, -5, 0.03, 420])).toEqual([0.01, 1000]);
  expect(logRange([10])).toEqual([1, 10]);
  expect(logRange([])).toEqual([0.1, 1]);
  expect(decades([1, 1e6], 3)).toEqual([1, 100, 1e4, 1e6]);
});
