import { expect, test } from "vitest";
import type { Catalog } from "../api/generated";
import { readQuery } from "../state/address";
import { addressOf, axisText, axisValues, readLook, sweepOf, USUAL_LOOK } from "./draft";

test("an axis is a list or an even spread, and is written back as it was meant", () => {
  expect(axisValues("0.1 to 0.5 in 5")).toEqual([0.1, 0.2, 0.3, 0.4, 0.5]);
  expect(axisValues(" 1;2, 1/n, −3,")).toEqual([1, 2, "1/n", -3]);
  expect(axisText([0.1, 0.2, 0.3, 0.4, 0.5])).toBe("0.1 to 0.5 in 5");
  expect(axisText([1, 2, 4, 8, 16])).toBe("1, 2, 4, 8, 16");
});

test("the address holds what differs from the usual look, and nonsense in it is dropped", () => {
  const look = { ...USUAL_LOOK, tab: "Study" as const, log: true, from: 0, to: 2.5 };
  const read = (address: string) => readLook(readQuery(new URL(address, "http://localhost/")));
  expect(read(addressOf("compare", {}, look))).toEqual(look);
  expect(read("compare?tab=x&smooth=wide&from=[]")).toEqual(USUAL_LOOK);
});

test("a network beside a table does not take the table's step size", () => {
  const algorithms = [
    { id: "table", watch_speed: 10 },
    { id: "network", watch_speed: null },
  ];
  const variants = algorithms.map(({ id }) => ({ agent: { algorithm: id } }));
  const draft = { base: { agent: { alpha: 0.5 } }, variants };
  expect(sweepOf({ algorithms } as Catalog, draft, USUAL_LOOK).variants).toEqual([
    variants[0],
    { agent: { algorithm: "network", alpha: null } },
  ]);
});
