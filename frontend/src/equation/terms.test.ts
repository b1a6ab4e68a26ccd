import { expect, test } from "vitest";
import type { Backup, Update } from "../api/generated";
import { backupTerms, updateTerms } from "./terms";

function terms(old: number, alpha: number, reward: number, gamma: number, next: number) {
  const target = reward + gamma * next;
  const update = {
    old,
    alpha,
    reward,
    target,
    discount: gamma,
    trace: 1,
    next_value: next,
    new: old + alpha * (target - old),
  };
  return updateTerms(update as Update);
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
    discount: 1,
    trace: 1,
    next_value: null,
    new: 0.55,
  } as Update;
  expect(updateTerms(update)).toMatchObject({
    target: "1.000",
    new_sign: "←",
  });
});

test("a trace scales the step, and the sum still holds", () => {
  const update = { old: 0, alpha: 0.5, reward: 1, discount: 1, next_value: 0, target: 1 };
  expect(updateTerms({ ...update, trace: 1.5, new: 0.75 } as Update).new_sign).toBe("←");
});

test("a backup lists the actions that exist, and weighs those that the policy takes", () => {
  const backup = { old: 0, worths: [-1, null, 3], chances: [0.25, 0, 0.75] } as Backup;
  const terms = (kind: Backup["kind"], value: number) =>
    backupTerms({ ...backup, kind, new: value }, ["a", "b", "c"]);
  expect(terms("evaluate", 2)).toMatchObject({
    backup: "0.25·(−1.000) + 0.75·3.000",
    new_sign: "←",
  });
  expect(terms("maximise", 3).backup).toBe("max(−1.000,\u20093.000)");
});
