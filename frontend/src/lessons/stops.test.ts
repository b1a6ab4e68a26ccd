import { expect, test } from "vitest";
import type { StepSlider } from "../api/generated";
import { stopsOf } from "./stops";

const slider = (values: unknown[], is_whole = false) => ({ values, is_whole }) as StepSlider;

test("a recorded slider stops only at its listed values", () => {
  expect(stopsOf(slider([0.5, 0.1, 1]), false)).toEqual([0.1, 0.5, 1]);
  expect(stopsOf(slider(["1/n", 0.1]), true)).toEqual(["1/n", 0.1]);
});

test("a live one also stops at round numbers between them", () => {
  expect(stopsOf(slider([0, 0.5]), true)).toEqual([0, 0.1, 0.2, 0.3, 0.4, 0.5]);
  expect(stopsOf(slider([1, 2, 4], true), true)).toEqual([1, 2, 3, 4]);
});
