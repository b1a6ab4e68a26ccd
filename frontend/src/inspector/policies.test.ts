import { expect, test } from "vitest";
import { epsilonGreedy, softmax } from "./policies";

const near = (chances: number[]) => chances.map((chance) => expect.closeTo(chance, 12));

test("the best actions share 1 − ε, and one that does not exist has no chance", () => {
  expect(epsilonGreedy([2, 2, 1, null], 0.3)).toEqual(near([0.45, 0.45, 0.1, 0]));
});

test("softmax takes values of any size", () => {
  expect(softmax([1000, 1000 + Math.log(3), null], 1)).toEqual(near([0.25, 0.75, 0]));
});
