import { expect, test } from "vitest";
import { patched } from "../api/patches";
import { Tape } from "./tape";

test("a patch changes, lengthens, shortens and replaces, and shares what it leaves", () => {
  const old = { kept: { a: 1 }, grown: [1], cut: [1, 2, 3], gone: [4], deep: [[1, 2]] };
  const patch = { grown: { 1: [[5]] }, cut: { length: 1 }, gone: null, deep: { 0: { 1: 9 } } };
  const now = patched(old, patch);
  expect(now).toEqual({ kept: { a: 1 }, grown: [1, [5]], cut: [1], gone: null, deep: [[1, 9]] });
  expect(now.kept).toBe(old.kept);
  expect(old.deep).toEqual([[1, 2]]);
});

test("a tape gives any of its moments, and finds steps and episodes", () => {
  const lines = Array.from({ length: 200 }, (_, at) => ({
    step: 3 * at,
    ...(at % 50 ? {} : { latest: [{ episode: at / 50 }] }),
  }));
  const tape = new Tape(`${lines.map((line) => JSON.stringify(line)).join("\n")}\n`);
  for (const at of [0, 63, 64, 65, 149, 199]) {
    expect(tape.at(at)).toEqual({ step: 3 * at, latest: { episode: Math.floor(at / 50) } });
  }
  expect([0, 5, 6, 9999].map(tape.indexOfStep)).toEqual([0, 1, 2, 199]);
  expect([2, 9].map((episode) => tape.indexOfEpisode(episode))).toEqual([100, 199]);
});
