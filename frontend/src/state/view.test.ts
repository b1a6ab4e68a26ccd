import { expect, test } from "vitest";
import { actionsIn } from "./view";

test("a set of actions is read past the 32nd bit", () => {
  expect(actionsIn(2 ** 51 + 2 ** 33 + 5)).toEqual([0, 2, 33, 51]);
  expect(actionsIn(0)).toEqual([]);
});
