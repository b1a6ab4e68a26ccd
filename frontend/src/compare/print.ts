import { download } from "../download";
import { font } from "../lettering";
import type { Figure } from "./figure";
import type { Inks } from "./paint";
import { createFigure } from "./plot";

// 3,000 pixels across: 300 to the inch at the width of a slide.
const ZOOM = 3;
const [WIDTH, PLOT_HEIGHT, MARGIN, LINE] = [1000, 520, 16, 22];
const INKS: Inks = { text: "#111827", muted: "#4b5563", grid: "#e5e7eb", card: "#ffffff" };

/** Each item's place, when they are set in lines like words. */
function flow(widths: number[]): [x: number, line: number][] {
  let [x, line] = [MARGIN, 0];
  return widths.map((width) => {
    if (x > MARGIN && x + width > WIDTH - MARGIN) [x, line] = [MARGIN, line + 1];
    x += width;
    return [x - width, line];
  });
}

/** The figures with their key and caption, on white whatever the theme. */
export async function downloadPng(figures: Figure[], caption: string) {
  const canvas = document.createElement("canvas");
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const traces = figures.flatMap((figure) => figure.traces);
  const words = caption.split(" ");
  context.font = font(14);
  const keys = flow(traces.map(({ label }) => context.measureText(label).width + 50));
  const places = flow(words.map((word) => context.measureText(`${word} `).width));
  const heightOf = (set: [number, number][]) => LINE * ((set.at(-1)?.[1] ?? 0) + 1);
  const top = MARGIN + heightOf(keys);
  Object.assign(canvas, {
    width: WIDTH * ZOOM,
    height: (top + PLOT_HEIGHT + heightOf(places) + MARGIN) * ZOOM,
  });
  context.scale(ZOOM, ZOOM);
  context.fillStyle = INKS.card;
  context.fillRect(0, 0, canvas.width, canvas.height);
  Object.assign(context, {
    font: font(14),
    textBaseline: "middle",
    lineWidth: 3,
    fillStyle: INKS.text,
  });
  traces.forEach(({ label, colour, dash = [] }, index) => {
    const [x, line] = keys[index] as [number, number];
    const y = MARGIN + LINE * (line + 0.5);
    context.strokeStyle = colour;
    context.setLineDash(dash);
    context.stroke(new Path2D(`M${x} ${y}h24`));
    context.fillText(label, x + 30, y);
  });
  const width = (WIDTH - MARGIN) / figures.length;
  for (const [index, figure] of figures.entries()) {
    const size = { width: width * ZOOM, height: PLOT_HEIGHT * ZOOM };
    const { plot } = createFigure(document.createElement("div"), size, figure, INKS, ZOOM);
    // It draws itself in a task of its own.
    await new Promise((resolve) => setTimeout(resolve));
    context.drawImage(plot.ctx.canvas, MARGIN / 2 + index * width, top, width, PLOT_HEIGHT);
    context.fillText(figure.title ?? "", MARGIN + 70 + index * width, top - LINE / 2);
    plot.destroy();
  }
  context.fillStyle = INKS.muted;
  words.forEach((word, index) => {
    const [x, line] = places[index] as [number, number];
    context.fillText(word, x, top + PLOT_HEIGHT + LINE * (line + 0.8));
  });
  canvas.toBlob((image) => image && download(image, "tdlab-figure.png"));
}
