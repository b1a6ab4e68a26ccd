/** ColorBrewer scales that colour-blind readers can tell apart. Zero is always the neutral. */

import { rgb } from "d3-color";
import { interpolateBrBG, interpolateGnBu, interpolateRdBu } from "d3-scale-chromatic";
import { textColourOn } from "../lettering";
import type { Scale } from "./scales";

export interface Swatch {
  css: string;
  /** The colour that text on it can be read in. */
  text: string;
  channels: [number, number, number];
}

const STEPS = 128;
const DARK_NEUTRAL = rgb("#262e3d");
// From −1 to 1. The ends of the diverging scales are too dark to tell apart, and are left off.
const PALETTES = {
  value: (t: number) => interpolateRdBu(0.5 + 0.37 * t),
  error: (t: number) => interpolateBrBG(0.5 + 0.37 * t),
  count: (t: number) => interpolateGnBu(0.08 + 0.8 * Math.abs(t)),
};

function swatch(palette: Scale["palette"], t: number, isDark: boolean): Swatch {
  let colour = rgb(PALETTES[palette](t));
  if (isDark) {
    const end = rgb(PALETTES[palette](Math.sign(t) * 0.8));
    const mix = (from: number, to: number) => from + (to - from) * Math.abs(t);
    colour = rgb(
      mix(DARK_NEUTRAL.r, end.r),
      mix(DARK_NEUTRAL.g, end.g),
      mix(DARK_NEUTRAL.b, end.b),
    );
  }
  return {
    css: colour.formatHex(),
    text: textColourOn(colour.formatHex()),
    channels: [colour.r, colour.g, colour.b],
  };
}

const ramps = new Map<string, Swatch[]>();

/** A terminal's payout is on the value scale, so on any other scale it has no colour. */
export function payoutColourer(scale: Scale, isDark: boolean): Colourer {
  const colour = colourer({ ...scale, palette: "value" }, isDark);
  return (payout) => colour(scale.palette === "value" ? payout : 0);
}

export type Colourer = (value: number) => Swatch;

/** Values past the ends of the scale take the colour of the end. */
export function colourer({ palette, low, high }: Scale, isDark: boolean): Colourer {
  const key = `${palette} ${isDark}`;
  const ramp =
    ramps.get(key) ??
    Array.from({ length: 2 * STEPS + 1 }, (_, i) => swatch(palette, i / STEPS - 1, isDark));
  ramps.set(key, ramp);
  const limit = Math.max(-low, high);
  return (value) => {
    const t = palette === "count" ? Math.log(value) / Math.log(high) : value / limit;
    return ramp[Math.round((Math.max(-1, Math.min(1, t)) + 1) * STEPS)] as Swatch;
  };
}
