/** Paints a layer on a board. What moves is drawn over it, by `Overlay`. */

import { short, signed } from "../format";
import { font } from "../lettering";
import { actionColour } from "../network/palette";
import { pixelRatio, zoom } from "../state/display";
import { actionsIn } from "../state/view";
import { type Board, CORNERS, canSplit, centreOf, type Layout } from "./board";
import type { Colourer } from "./colours";
import type { Layer, Shown } from "./layers";
import { arrowStamp, hatching } from "./stamps";

export interface Inks {
  card: string;
  wall: string;
  hatch: string;
  text: string;
  cliff: string;
  muted: string;
}

export interface Painting {
  board: Board;
  layout: Layout;
  layer: Layer;
  colour: Colourer;
  payoutColour: Colourer;
  inks: Inks;
}

type Context = CanvasRenderingContext2D;

const SMALLEST_TEXT = 10;
const SMALLEST_NUMBERED_SPLIT = 76;
/** What is too small to read depends on the screen's own pixels. */
const onScreen = (size: number) => size * Math.max(1, zoom.value);
const SMALLEST_DETAILED_CELL = 14;

/** One pixel a cell, scaled up: the only way to keep up with tens of thousands of them. */
function paintPixels(context: Context, painting: Painting, hatched: CanvasPattern) {
  const { board, layout, layer, colour, payoutColour, inks } = painting;
  const image = new ImageData(board.columns, board.rows);
  const wall = [1, 3, 5].map((at) => Number.parseInt(inks.wall.slice(at, at + 2), 16));
  for (let cell = 0; cell < board.kinds.length; cell++) {
    const payout = board.payouts[cell];
    const value = payout ?? layer.ofState(board.stateAt(cell));
    const isWall = board.kinds[cell] === "#";
    if ((value === null && !isWall) || board.kinds[cell] === " ") continue;
    const shade = payout === undefined ? colour : payoutColour;
    image.data.set(isWall ? wall : shade(value as number).channels, 4 * cell);
    image.data[4 * cell + 3] = 255;
  }
  const pixels = new OffscreenCanvas(board.columns, board.rows);
  pixels.getContext("2d")?.putImageData(image, 0, 0);
  context.fillStyle = hatched;
  context.fillRect(0, 0, layout.width, layout.height);
  context.imageSmoothingEnabled = false;
  context.drawImage(pixels, 0, 0, layout.width, layout.height);
}

/** Draws one cell at a time, about the origin. */
class CellPainter {
  private readonly side: number;
  private readonly half: number;
  private readonly marksStarts: boolean;
  private readonly stamps = new Map<string, OffscreenCanvas>();

  constructor(
    private readonly context: Context,
    private readonly painting: Painting,
    private readonly hatched: CanvasPattern,
  ) {
    this.side = painting.layout.cell - painting.layout.gap;
    this.half = this.side / 2;
    this.marksStarts = painting.board.kinds.includes(".") || painting.board.kinds.length < 9;
  }

  paint(cell: number) {
    const { board, inks } = this.painting;
    const [kind, payout] = [board.kinds[cell], board.payouts[cell] ?? 0];
    if (kind === " ") return;
    if (kind === "#") this.square(inks.wall, 0.06);
    else if (kind === "C") this.cliff(payout);
    else if (kind === "T") this.terminal(payout);
    else this.floor(board.stateAt(cell), kind === "S" && this.marksStarts);
  }

  private square(fill: string | CanvasPattern, rounding: number) {
    const { context, half, side } = this;
    context.fillStyle = fill;
    if (side * rounding < 1) return context.fillRect(-half, -half, side, side);
    context.beginPath();
    context.roundRect(-half, -half, side, side, side * rounding);
    context.fill();
  }

  /** Shrinks to fit `room`, and gives way to colour when that would be too small to read. */
  private text(text: string, x: number, y: number, size: number, room: number, weight?: number) {
    // Inter's digits are about 0.62 em wide and its point half that; measuring would cost more.
    const fitted = Math.min(size, room / (0.62 * text.length - (text.includes(".") ? 0.32 : 0)));
    if (onScreen(fitted) < SMALLEST_TEXT) return;
    this.context.font = font(Math.floor(fitted * 2) / 2, weight);
    this.context.fillText(text, x, y + fitted * 0.36);
  }

  private cliff(payout: number) {
    this.square(this.painting.inks.cliff, 0.06);
    this.context.fillStyle = "#ffffff";
    this.text(short(payout), 0, 0, this.side * 0.3, this.side * 0.86, 600);
  }

  private terminal(payout: number) {
    const { context, half, side } = this;
    const { css, text } = this.painting.payoutColour(payout);
    this.square(css, 0.06);
    context.strokeStyle = context.fillStyle = text;
    context.lineWidth = Math.max(1, side / 70);
    context.beginPath();
    context.roundRect(-half * 0.86, -half * 0.86, side * 0.86, side * 0.86, side * 0.04);
    context.stroke();
    const { kinds, dead_end = "end" } = this.painting.board;
    const isOnlyGoal = kinds.indexOf("T") === kinds.lastIndexOf("T");
    const label = payout ? signed(short(payout)) : isOnlyGoal ? "G" : dead_end;
    this.text(label, 0, 0, Math.max(13, side * 0.28), side * 0.76, 700);
  }

  private fillOf = (value: Shown) =>
    value === null ? this.hatched : this.painting.colour(value).css;

  private inkOn = (value: Shown) =>
    value === null ? this.painting.inks.text : this.painting.colour(value).text;

  private floor(state: number, isStart: boolean) {
    const { context, half, side } = this;
    const { board, layer, layout } = this.painting;
    const value = layer.ofState(state);
    const arrows = actionsIn(layer.arrows?.(state));
    if (board.initials) return this.lettered(state, value, arrows, board.initials);
    if (layer.ofAction && canSplit(board, layout)) {
      this.triangles(state, layer.ofAction, arrows);
      const reach = onScreen(side) < SMALLEST_NUMBERED_SPLIT ? Math.max(7, side * 0.2) : side * 0.1;
      this.arrows(arrows, 0, reach, this.painting.inks.text, true);
    } else {
      this.square(this.fillOf(value), 0.03);
      const hasRoom = layer.format && onScreen(side) >= 30;
      const above = arrows.length ? -side * 0.15 : 0;
      this.number(
        value,
        layer.initial?.(state, null),
        [0, above],
        Math.max(14, side * 0.22),
        side * 0.9,
        550,
      );
      const [y, reach] = hasRoom ? [side * 0.22, side * 0.14] : [0, side * 0.3];
      this.arrows(arrows, y, reach, this.inkOn(value), false);
    }
    // In a small cell, a number reaches into the corner.
    if (isStart && (layer.format ? side : onScreen(side)) >= 26) {
      const size = Math.max(SMALLEST_TEXT / Math.min(1.3, onScreen(1)), side * 0.115);
      const upwards = this.painting.board.turns.indexOf(0);
      context.fillStyle = this.inkOn(layer.ofAction ? layer.ofAction(state, upwards) : value);
      this.text("S", -half + size * 0.65, -half + size * 0.7, size, side, 700);
    }
  }

  /** A value that has never been updated is written faintly, unless it is zero. */
  private number(
    value: Shown,
    initial: Shown | undefined,
    [x, y]: [number, number],
    size: number,
    room: number,
    weight: number,
  ) {
    const { layer, inks } = this.painting;
    const shown = value ?? initial;
    if (!layer.format || shown == null) return;
    this.context.fillStyle = value === null ? inks.muted : this.inkOn(value);
    this.text(layer.format(shown), x, y, size, room, weight);
  }

  /** A cell of a table: its number if that fits, or else the letter of its action. */
  private lettered(state: number, value: Shown, actions: number[], initials: string[]) {
    const { context, side } = this;
    const { layer } = this.painting;
    const only = actions.length === 1 ? actions[0] : undefined;
    const isPolicy = !layer.format && only !== undefined;
    this.square(isPolicy ? actionColour(only) : this.fillOf(value), 0.03);
    if (layer.format && (onScreen(side) >= 30 || !actions.length)) {
      return this.number(value, layer.initial?.(state, null), [0, 0], 14, side * 0.94, 550);
    }
    context.fillStyle = isPolicy ? "#111827" : this.inkOn(value);
    this.text(
      actions.map((action) => initials[action]).join(""),
      0,
      0,
      side * 0.56,
      side * 0.9,
      600,
    );
  }

  private triangles(state: number, ofAction: (s: number, a: number) => Shown, best: number[]) {
    const { context, half, side } = this;
    const { board, layer, inks } = this.painting;
    const sides = board.turns.flatMap((turn, action) =>
      turn === null || !layer.exists(state, action)
        ? []
        : [{ corners: CORNERS[turn], value: ofAction(state, action), action }],
    ) as { corners: (typeof CORNERS)[number]; value: Shown; action: number }[];
    // Where moves are missing, the rest would not look like a cell.
    if (sides.length < CORNERS.length) this.square(`${inks.hatch}55`, 0.03);
    context.strokeStyle = inks.card;
    context.lineWidth = side > 60 ? 1.5 : 0.75;
    for (const { corners, value } of sides) {
      context.beginPath();
      context.moveTo(corners[0] * half, corners[1] * half);
      context.lineTo(0, 0);
      context.lineTo(corners[2] * half, corners[3] * half);
      context.fillStyle = this.fillOf(value);
      context.fill();
      context.stroke();
    }
    if (!layer.format || onScreen(side) < SMALLEST_NUMBERED_SPLIT) return;
    for (const { corners, value, action } of sides) {
      const place: [number, number] = [
        (corners[0] + corners[2]) * half * 0.31,
        (corners[1] + corners[3]) * half * 0.35,
      ];
      const size = Math.max(13, side * 0.125);
      const weight = best.includes(action) ? 700 : 450;
      this.number(
        value,
        layer.initial?.(state, action),
        place,
        size,
        side * (side > 100 ? 0.35 : 0.37),
        weight,
      );
    }
  }

  /** Stamped from a picture that is drawn once: a large grid has hundreds of each. */
  private arrows(actions: number[], y: number, reach: number, ink: string, outlined: boolean) {
    if (!actions.length) return;
    const key = `${actions} ${ink}`;
    const { board, inks } = this.painting;
    const turns = actions.map((action) => board.turns[action] ?? null);
    const stamp =
      this.stamps.get(key) ?? arrowStamp(turns, reach, ink, outlined ? inks.card : null);
    this.stamps.set(key, stamp);
    const side = stamp.width / pixelRatio();
    const [left, top] = [0, y].map((at) => Math.round(at + this.half - side / 2) - this.half);
    this.context.drawImage(stamp, left as number, top as number, side, side);
  }
}

export function paintBoard(canvas: HTMLCanvasElement, painting: Painting) {
  const { board, layout } = painting;
  const [width, height] = [layout.width, layout.height].map((side) =>
    Math.ceil(side * pixelRatio()),
  ) as [number, number];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d") as Context;
  context.reset();
  context.scale(pixelRatio(), pixelRatio());
  const hatched = hatching(context, painting.inks.card, painting.inks.hatch);
  if (layout.cell < SMALLEST_DETAILED_CELL) return paintPixels(context, painting, hatched);
  context.textAlign = "center";
  context.lineJoin = "round";
  // With an odd gap, edges would fall between pixels, which is blurred and slow.
  const [nudge, ratio] = [(layout.gap % 2) / 2, pixelRatio()];
  const painter = new CellPainter(context, painting, hatched);
  for (let cell = 0; cell < board.kinds.length; cell++) {
    const [x, y] = centreOf(board, layout, cell);
    context.setTransform(ratio, 0, 0, ratio, (x - nudge) * ratio, (y - nudge) * ratio);
    painter.paint(cell);
  }
}
