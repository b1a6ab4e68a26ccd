import { useLayoutEffect, useRef } from "preact/hooks";
import type { Dimension } from "../api/generated";
import { short } from "../format";
import { valueColour } from "../network/palette";
import { pixelRatio, sharpness } from "../state/display";
import { dark, ink } from "../state/theme";
import { useSize } from "../useSize";

interface Props {
  name: string;
  /** Row by row from the top left. */
  heights: (number | null)[];
  side: number;
  bounds: [number, number];
  axes: [Dimension, Dimension];
}

const MESH = 32;

/** The same values as a landscape, as the textbook draws the cost-to-go. */
export function Relief({ name, heights, side, bounds, axes }: Props) {
  const [ref, { width, height }] = useSize();
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    Object.assign(element, { width: width * pixelRatio(), height: height * pixelRatio() });
    const context = element.getContext("2d") as CanvasRenderingContext2D;
    context.scale(pixelRatio(), pixelRatio());
    const [low, high] = bounds;
    const place = (across: number, back: number, value: number): [number, number] => [
      4 + (width - 8) * (0.64 * across + 0.36 * back),
      (height - 8) * (0.86 + 0.14 * across - 0.36 * back - (0.5 * (value - low)) / (high - low)),
    ];
    const cell = (at: number) => Math.round((at / MESH) * (side - 1));
    const at = (column: number, row: number) => heights[cell(row) * side + cell(column)] ?? low;
    const outline = (corners: [number, number][]) => {
      context.beginPath();
      for (const corner of corners) context.lineTo(...corner);
      context.closePath();
    };
    const square = [0, 1, 1, 0].map((right, corner) => [right, corner >> 1] as const);
    outline(square.map(([across, back]) => place(across, back, low)));
    context.fillStyle = ink("grid");
    context.fill();
    [context.strokeStyle, context.lineWidth, context.lineJoin] = ["#00000038", 0.5, "round"];
    // From the back, so that what is nearer covers it.
    for (let row = 0; row < MESH; row++) {
      for (let column = 0; column < MESH; column++) {
        const corners = square.map(([right, down]) => [column + right, row + down] as const);
        outline(corners.map(([c, r]) => place(c / MESH, 1 - r / MESH, at(c, r))));
        const mean = corners.reduce((sum, [c, r]) => sum + at(c, r) / 4, 0);
        context.fillStyle = valueColour(mean, bounds);
        context.fill();
        context.stroke();
      }
    }
  }, [heights, width, height, dark.value, ...bounds, sharpness.value]);
  return (
    <figure class="plane relief">
      <figcaption>{name}</figcaption>
      <div ref={ref} role="img" aria-label={`${name}, up to ${short(bounds[1])}`}>
        <canvas ref={canvas} />
        <span class="across">{axes[0].name}</span>
        <span class="back">{axes[1].name}</span>
      </div>
    </figure>
  );
}
