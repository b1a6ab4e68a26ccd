import { expect, test } from "vitest";
import { compact, fixed, roundUp, short, signed } from "./format";

test("numbers have a true minus sign, and zero has no sign", () => {
  expect([fixed(-0.5, 2), fixed(-0.001, 2), signed(fixed(0.001, 2))]).toEqual([
    "−0.50",
    "0.00",
    "0.00",
  ]);
});

test("shortening never cuts a whole number short", () => {
  expect([short(12345), short(0.70531), compact(-12345)]).toEqual(["12345", "0.705", "−12.3K"]);
});

test("scales round up to 1, 2, 3 or 5", () => {
  expect([0.92, 1, 14, 20, 21, 0.3, 0].map(roundUp)).toEqual([1, 1, 20, 20, 30, 0.3, 0]);
});
