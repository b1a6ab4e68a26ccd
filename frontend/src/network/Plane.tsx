import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Dimension } from "../api/generated";
import { short } from "../format";
import { clamped } from "../numbers";
import { dark } from "../state/theme";

/** Two of a world's dimensions, by their numbers: across and upwards. */
export interface Slice {
  dimensions: Dimension[];
  axes: [number, number];
}

export const axesOf = ({ dimensions, axes }: Slice) =>
  axes.map((axis) => dimensions[axis]) as [Dimension, Dimension];

const share = (value = 0, { low, high }: Dimension) => 100 * clamped((value - low) / (high - low));

/** On a plane of 100 by 100. */
export function placeOf(slice: Slice, point: number[]) {
  const [across, up] = axesOf(slice);
  return `${share(point[slice.axes[0]], across)} ${100 - share(point[slice.axes[1]], up)}`;
}

/** A line of no length with round caps is a dot, and stays round when the plane is stretched. */
export const dots = (slice: Slice, points: number[][]) =>
  points.map((point) => `M${placeOf(slice, point)}h0`).join("");

export const outlines = ({ axes }: Slice, boxes: number[][][]) =>
  boxes
    .map((box) => {
      const [[left = 0, right = 0] = [], [low = 0, high = 0] = []] = axes.map((axis) => box[axis]);
      return `M${100 * left} ${100 - 100 * low}H${100 * right}V${100 - 100 * high}H${100 * left}Z`;
    })
    .join("");

interface Props {
  name: string;
  layer: string;
  slice: Slice;
  side: number;
  /** Each cell's, row by row from the top left. Null is left hatched. */
  colours: (string | null)[];
  observation: number[];
  children?: ComponentChildren;
}

export function Plane({ name, layer, slice, side, colours, observation, children }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d") as CanvasRenderingContext2D;
    context.clearRect(0, 0, side, side);
    colours.forEach((colour, cell) => {
      if (colour === null) return;
      context.fillStyle = colour;
      context.fillRect(cell % side, Math.floor(cell / side), 1, 1);
    });
  }, [colours, dark.value]);
  const [across, up] = axesOf(slice);
  return (
    <figure class="plane" data-layer={layer}>
      <figcaption>{name}</figcaption>
      <span class="up">
        <span>{short(up.high)}</span>
        <i>{up.name}</i>
        <span>{short(up.low)}</span>
      </span>
      <div
        class="hatched"
        role="img"
        aria-label={`${layer}, ${name}, over ${across.name} and ${up.name}`}
      >
        <canvas ref={canvas} width={side} height={side} />
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          {children}
          <path class="rim" d={dots(slice, [observation])} />
          <path class="here" d={dots(slice, [observation])} />
        </svg>
      </div>
      <span class="across">
        <span>{short(across.low)}</span>
        {across.name}
        <span>{short(across.high)}</span>
      </span>
    </figure>
  );
}
