import { expect, test } from "vitest";
import type { Catalog } from "../api/generated";
import { addressOf, readAddress } from "./address";
import { type Request, withAlgorithm, withSetting } from "./request";

const named = (...names: string[]) => names.map((name) => ({ name }));
const catalog = {
  worlds: [{ id: "maze", settings: named("slip"), algorithms: ["control"] }],
  algorithms: [
    { id: "control", settings: named("alpha", "epsilon", "features"), variants: {} },
    { id: "prediction", settings: named("alpha", "policy"), variants: {} },
  ],
  features: [{ id: "tiles", settings: named("tilings") }],
  settings: named("episodes", "steps", "seed"),
} as Catalog;

const read = (address: string) => readAddress(catalog, new URL(address, "http://localhost/"));

test("a bare address opens the first world and method", () => {
  expect(read("/")).toEqual({ env: "maze", agent: { algorithm: "control" } });
});

test.each([
  { env: "maze", agent: { algorithm: "control", features: { kind: "tiles", tilings: 4 } } },
  { env: "maze", agent: { algorithm: "control", features: { kind: "matrix", rows: [[1], null] } } },
  { env: { id: "maze", options: { slip: 0 } }, agent: { algorithm: "control", alpha: "9/(8+n)" } },
  { env: "maze", agent: { algorithm: "prediction", policy: ["u#", "rr"] }, seed: 2 ** 52 },
  { env: { grid: { rows: Array(90).fill("S.#".repeat(30)) } }, agent: { algorithm: "control" } },
])("an address gives back its request (%#)", (request) => {
  expect(read(addressOf(request as Request))).toEqual(request);
  expect(new URL(addressOf(request as Request), "http://localhost/").search.length).toBeLessThan(
    2002,
  );
});

test("one budget replaces the other, and another method keeps only what it shares", () => {
  const request = read("/?episodes=5&alpha=0.5&epsilon=0.1");
  expect(withSetting(catalog, request, "steps", 9)).toMatchObject({ episodes: null, steps: 9 });
  expect(withAlgorithm(catalog, request, "prediction").agent).toEqual({
    algorithm: "prediction",
    alpha: 0.5,
  });
});
