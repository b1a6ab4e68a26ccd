import { expect, test } from "vitest";
import type { Update } from "../api/generated";
import { termsOf } from "./terms";

function terms(old: number, alpha: number, reward: number, gamma: number, next: number) {
  const target = reward + gamma * next;
  const update = {
    old,
    alpha,
    reward,
    target,
    next_value: next,
    new: old + alpha * (target - old),
  };
  return termsOf(update as Update, gamma);
}

test("a sum that holds as written keeps its arrow and its equals sign", () => {
  expect(terms(73, 0.5, 0, 0.9, 100)).toMatchObject({
    new: "81.5",
    new_sign: "←",
    delta: "+17.0",
    delta_sign: "=",
  });
});

test("≈ appears where rounding breaks the sum", () => {
  // −0.04 + 0.896 − 0.634 is 0.222 on paper.
  expect(terms(0.6336, 0.2, -0.04, 1, 0.8964)).toMatchObject({ delta: "+0.223", delta_sign: "≈" });
  // 0.100 + 0.5 × 0.200 is 0.200 on paper, and 0.100 + 0.9 × 0.103 is 0.193.
  expect(terms(0.1, 0.5, 0, 1, 0.3).new_sign).toBe("←");
  expect(terms(0.0996, 0.9, 0, 1, 0.2026)).toMatchObject({ new: "0.192", new_sign: "≈" });
});

test("negative terms are bracketed, and tiny ones do not vanish", () => {
  expect(terms(-12, 0.5, -1, 1, -13)).toMatchObject({
    old_term: "(−12.00)",
    next_value: "(−13.00)",
  });
  expect(terms(0, 0.5, 0, 1, 4e-9).new).toBe("2e−9");
});

test("a whole return is its own target", () => {
  const update = {
    reward: 0,
    old: 0.5,
    alpha: 0.1,
    target: 1,
    next_value: null,
    new: 0.55,
  } as Update;
  expect(termsOf(update, 1)).toMatchObject({
    target: "1.000",
    new_sign: "←",
  });
});
