/** Checks what a host asks for, so that a recording refuses the same as a server. */

import { type Settings, Trouble } from "../api/client";
import type { Act } from "./acts";
import type { Order } from "./host";

const ORDERS = ["play", "pause", "step", "seek", "set", "listen"];

function refuse(field: string, given: unknown, wanted: string): never {
  throw new Trouble(`${field}: This must be ${wanted}, not ${JSON.stringify(given)}.`, 0);
}

/** The value of a host's `<input>` is text. */
const numberIn = (given: unknown) =>
  typeof given === "number" || (typeof given === "string" && given.trim())
    ? Number(given)
    : Number.NaN;

function whole(field: string, given: unknown, least: number): number {
  const number = numberIn(given);
  const isFit = Number.isSafeInteger(number) && number >= least;
  return isFit ? number : refuse(field, given, `a whole number of ${least} or more`);
}

function speedIn(given: unknown): number | null {
  if (given === "max") return null;
  const speed = numberIn(given);
  return speed > 0 && Number.isFinite(speed) ? speed : refuse("speed", given, 'above 0, or "max"');
}

export async function carryOut(act: Act, order: Order) {
  const { transport } = act;
  const { tdlab: name, speed, unit = "step", count = 1, step, episode, settings } = order;
  if (name === "pause") return transport.pause();
  if (name === "play") {
    if (speed != null) transport.setSpeed(speedIn(speed));
    return transport.play();
  }
  if (name === "step") {
    if (unit !== "step" && unit !== "episode") refuse("unit", unit, '"step" or "episode"');
    return transport.step(unit, whole("count", count, 1));
  }
  if (name === "seek") {
    return transport.seek(
      episode == null
        ? { step: whole("step", step, 0) }
        : { episode: whole("episode", episode, 1) },
    );
  }
  if (name === "set") {
    if (typeof settings !== "object" || !settings) refuse("settings", settings, "an object");
    return act.set(settings as Settings);
  }
  throw new Trouble(`There is no message “${name}”. There are ${ORDERS.join(", ")}.`, 0);
}
