import { expect, test } from "vitest";
import { visitsTo } from "./visits";

// An episode that ends, one that is cut off, and one that is going on.
const moves = {
  first: 11,
  episode: [1, 1, 1, 2, 3, 3],
  state: [0, 1, 0, 0, 0, 1],
  action: [0, 0, 1, 0, 0, 0],
  reward: [1, 2, 4, 8, 16, 32],
  next_state: [1, 0, 2, 1, 1, 1],
  terminated: [false, false, true, false, false, false],
};

test("only a visit whose episode reached a terminal has a return", () => {
  const visits = visitsTo(moves, 16, 0.5, 0, null);
  expect(visits.map((visit) => visit.return)).toEqual([1 + 2 / 2 + 4 / 4, 4, null, null]);
  expect(visits.map((visit) => visit.isOpen)).toEqual([false, false, false, true]);
  expect(visits.map((visit) => visit.hops().length)).toEqual([3, 1, 1, 2]);
});

test("nothing after the step on show is given away", () => {
  expect(visitsTo(moves, 12, 0.5, 0, null)).toMatchObject([{ return: null, isOpen: true }]);
  expect(visitsTo(moves, 16, 0.5, 0, 1)).toMatchObject([{ return: 4 }]);
});
