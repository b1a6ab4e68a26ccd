/** Small pictures that are repeated over a board. */

import { pixelRatio } from "../state/display";

const blank = (side: number) =>
  new OffscreenCanvas(side, side).getContext("2d") as OffscreenCanvasRenderingContext2D;

export function hatching(
  context: CanvasRenderingContext2D,
  card: string,
  hatch: string,
): CanvasPattern {
  const side = Math.round(8 * pixelRatio());
  const tile = blank(side);
  tile.fillStyle = card;
  tile.fillRect(0, 0, side, side);
  tile.strokeStyle = hatch;
  tile.lineWidth = 1.2 * pixelRatio();
  for (const offset of [0, side, 2 * side]) {
    tile.moveTo(offset - 2 * side, 2 * side);
    tile.lineTo(offset + side, -side);
  }
  tile.stroke();
  const pattern = context.createPattern(tile.canvas, "repeat") as CanvasPattern;
  pattern.setTransform(new DOMMatrix().scale(1 / pixelRatio()));
  return pattern;
}

const RING =
  "M0.6 0A0.6 0.6 0 1 0 -0.6 0A0.6 0.6 0 1 0 0.6 0M0.3 0A0.3 0.3 0 1 1 -0.3 0A0.3 0.3 0 1 1 0.3 0";

/** Every tied action gets its arrow. One that is not a direction gets a ring. */
export function arrowStamp(
  turns: (number | null)[],
  reach: number,
  ink: string,
  outline: string | null,
) {
  const context = blank(2 * Math.ceil((1.1 * reach + 2) * pixelRatio()));
  context.translate(context.canvas.width / 2, context.canvas.width / 2);
  context.scale(pixelRatio(), pixelRatio());
  // A lone arrow is centred; tied ones fan out from the centre, and need to be slimmer.
  const [tail, neck, shaft, barb, tip] =
    turns.length > 1 ? [0, 0.5, 0.13, 0.38, 1.05] : [-0.85, 0.05, 0.2, 0.62, 0.95];
  const arrow = `M${shaft} ${-tail}V${-neck}H${barb}L0 ${-tip}L${-barb} ${-neck}H${-shaft}V${-tail}Z`;
  const shape = new Path2D();
  for (const turn of turns) {
    const place = new DOMMatrix().rotate(90 * (turn ?? 0)).scale(reach);
    shape.addPath(new Path2D(turn === null ? RING : arrow), place);
  }
  if (outline) {
    Object.assign(context, { strokeStyle: outline, lineWidth: 2, lineJoin: "round" });
    context.stroke(shape);
  }
  context.fillStyle = ink;
  context.fill(shape);
  return context.canvas;
}
