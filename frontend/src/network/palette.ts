import { interpolateViridis } from "d3-scale-chromatic";
import { roundUp } from "../format";

// Okabe and Ito's colours, which colour-blind readers can tell apart.
const ACTIONS = [
  "#56b4e9",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#0072b2",
  "#f0e442",
  "#d55e00",
  "#999999",
];

export const actionColour = (action: number) => ACTIONS[action % ACTIONS.length] as string;

export const valueColour = (value: number, [low, high]: [number, number]) =>
  interpolateViridis((value - low) / (high - low));

/** Round bounds about the values. With no truth to fix the scale, this at least moves seldom. */
export function boundsOf(values: (number | null)[]): [number, number] {
  const finite = values.filter((value) => value !== null);
  const [least, greatest] = finite.length ? [Math.min(...finite), Math.max(...finite)] : [0, 1];
  const step = roundUp(Math.max((greatest - least) / 3, Math.abs(greatest) / 50)) || 1;
  const low = Math.floor(least / step) * step;
  return [low, Math.max(low + step, Math.ceil(greatest / step) * step)];
}
