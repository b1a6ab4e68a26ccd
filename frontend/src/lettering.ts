/** Text on a canvas, which no style sheet reaches. */

import { lab } from "d3-color";

export const font = (size: number, weight = 450) =>
  `${weight} ${size}px "Inter Variable", sans-serif`;

export const textColourOn = (fill: string) => (lab(fill).l > 55 ? "#111827" : "#ffffff");
