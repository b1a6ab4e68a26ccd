/** Draws a figure, on the screen and for print alike. */

import { interpolateViridis } from "d3-scale-chromatic";
import uPlot from "uplot";
import type { Mark } from "../charts/plot";
import { compact, short } from "../format";
import { font, textColourOn } from "../lettering";
import type { Figure, Heat, Trace } from "./figure";

export interface Inks {
  text: string;
  muted: string;
  grid: string;
  card: string;
}

export class Painter {
  private readonly context: CanvasRenderingContext2D;
  private readonly unit: number;

  constructor(
    private readonly plot: uPlot,
    private readonly figure: Figure,
    private readonly inks: Inks,
    zoom: number,
  ) {
    this.context = plot.ctx;
    this.unit = zoom * uPlot.pxRatio;
  }

  private x = (value: number) => this.plot.valToPos(value, "x", true);

  /** Far outside the chart is near enough, and a log scale has no place for zero. */
  private y(value: number) {
    const { top, height } = this.plot.bbox;
    const place =
      this.figure.y.isLog && value <= 0
        ? Number.POSITIVE_INFINITY
        : this.plot.valToPos(value, "y", true);
    return Math.max(top - 50 * height, Math.min(top + 50 * height, place));
  }

  paint() {
    const { context, figure } = this;
    const { left, top, width, height } = this.plot.bbox;
    context.save();
    context.lineJoin = context.lineCap = "round";
    if (figure.heat) this.heatKey(figure.heat);
    context.beginPath();
    context.rect(left, top, width, height);
    context.clip();
    if (figure.heat) this.heat(figure.heat);
    for (const trace of figure.traces) this.shade(trace, trace.extremes, 0.1, true);
    for (const trace of figure.traces) this.shade(trace, trace.band, 0.2);
    for (const trace of figure.traces) this.line(trace);
    for (const [at, optimum] of figure.optima.entries()) this.optimum(optimum, at);
    context.restore();
  }

  private shade({ x, colour }: Trace, edges: Trace["band"], opacity: number, isOutlined = false) {
    if (!edges) return;
    const { context } = this;
    const [low, high] = edges;
    context.beginPath();
    for (let start = 0, at = 0; at <= x.length; at++) {
      if (low[at] != null && high[at] != null) continue;
      const run = Array.from({ length: at - start }, (_, offset) => start + offset);
      if (run.length) context.moveTo(this.x(x[start] as number), this.y(low[start] as number));
      for (const each of run)
        context.lineTo(this.x(x[each] as number), this.y(high[each] as number));
      for (const each of run.reverse())
        context.lineTo(this.x(x[each] as number), this.y(low[each] as number));
      start = at + 1;
    }
    [context.fillStyle, context.globalAlpha] = [colour, opacity];
    context.fill();
    // A spike one point wide has no area, so only its outline shows it.
    if (isOutlined) {
      [context.strokeStyle, context.lineWidth, context.globalAlpha] = [colour, this.unit, 0.28];
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  private line({ x, y, colour, dash = [], cases }: Trace) {
    const { context, unit } = this;
    context.strokeStyle = context.fillStyle = colour;
    context.lineWidth = (x.length > 300 ? 1.75 : 2.25) * unit;
    context.setLineDash(dash.map((length) => length * unit));
    context.beginPath();
    y.forEach((value, at) => {
      if (value !== null)
        context[y[at - 1] == null ? "moveTo" : "lineTo"](this.x(x[at] ?? 0), this.y(value));
    });
    context.stroke();
    context.setLineDash([]);
    y.forEach((value, at) => {
      const isAlone = y[at - 1] == null && y[at + 1] == null;
      if (value === null || !(cases || isAlone)) return;
      context.beginPath();
      context.arc(
        this.x(x[at] ?? 0),
        this.y(value),
        (cases?.[at] === this.figure.chosen ? 7 : 2.75) * unit,
        0,
        2 * Math.PI,
      );
      context.fill();
    });
  }

  private optimum({ value, label: name }: Mark, index: number) {
    const { context, unit, inks } = this;
    const { left, width, top } = this.plot.bbox;
    const [y, label] = [Math.round(this.y(value)), `${name} ${short(value)}`];
    context.strokeStyle = context.fillStyle = inks.text;
    context.lineWidth = 1.25 * unit;
    context.setLineDash([5 * unit, 5 * unit]);
    context.beginPath();
    context.moveTo(left, y);
    context.lineTo(left + width, y);
    context.stroke();
    context.setLineDash([]);
    Object.assign(context, {
      font: font(14 * unit, 500),
      textAlign: "right",
      textBaseline: "alphabetic",
    });
    const place = [
      left + width - ((index * 130 * unit) % (0.8 * width)) - 4 * unit,
      y + (y - top < 20 * unit ? 17 : -5) * unit,
    ] as const;
    [context.strokeStyle, context.lineWidth] = [inks.card, 4 * unit];
    context.strokeText(label, ...place);
    context.fillText(label, ...place);
  }

  private heat({ cells, bounds, isLog }: Heat) {
    const { context, unit } = this;
    const [width, height] = [this.x(1) - this.x(0), this.y(0) - this.y(1)];
    const scaled = isLog ? Math.log : Number;
    const [low, high] = bounds.map((bound) => scaled(bound)) as [number, number];
    Object.assign(context, { font: font(12 * unit), textAlign: "center", textBaseline: "middle" });
    const textOf = (value: number | null) =>
      value === null ? "" : compact(Number(value.toPrecision(width > 48 * unit ? 3 : 2)));
    const fits = ({ value }: Heat["cells"][0][0]) =>
      context.measureText(textOf(value)).width < width - 4 * unit;
    const isNumbered = height > 15 * unit && cells.flat().every(fits);
    let outline: [number, number] | null = null;
    cells.forEach((column, across) => {
      column.forEach(({ value, case: number }, up) => {
        const [x, y] = [this.x(across), this.y(up)];
        const share = value === null ? Number.NaN : (scaled(value) - low) / (high - low || 1);
        const colour = Number.isFinite(share) ? interpolateViridis(share) : this.inks.grid;
        context.fillStyle = colour;
        context.fillRect(x - width / 2, y - height / 2, width + 1, height + 1);
        context.fillStyle = textColourOn(colour);
        if (isNumbered) context.fillText(textOf(value), x, y);
        if (number === this.figure.chosen) outline = [x - width / 2, y - height / 2];
      });
    });
    [context.strokeStyle, context.lineWidth] = ["#ff5a1f", 3 * unit];
    if (outline) context.strokeRect(outline[0], outline[1], width, height);
  }

  private heatKey({ bounds, label }: Heat) {
    const { context, unit } = this;
    const { left, top, width, height } = this.plot.bbox;
    const x = left + width + 12 * unit;
    const gradient = context.createLinearGradient(0, top + height, 0, top);
    for (let stop = 0; stop <= 8; stop++)
      gradient.addColorStop(stop / 8, interpolateViridis(stop / 8));
    context.fillStyle = gradient;
    context.fillRect(x, top, 14 * unit, height);
    if (!bounds.every(Number.isFinite)) return;
    Object.assign(context, {
      font: font(14 * unit),
      textAlign: "left",
      textBaseline: "middle",
      fillStyle: this.inks.muted,
    });
    context.fillText(compact(bounds[1]), x + 19 * unit, top + 7 * unit);
    context.fillText(compact(bounds[0]), x + 19 * unit, top + height - 7 * unit);
    context.save();
    context.translate(x + 30 * unit, top + height / 2);
    context.rotate(-Math.PI / 2);
    Object.assign(context, {
      font: font(14 * unit, 600),
      textAlign: "center",
      fillStyle: this.inks.text,
    });
    context.fillText(label, 0, 0, height - 40 * unit);
    context.restore();
  }
}
