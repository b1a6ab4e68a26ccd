/** Turns reports into figures: all that is to be drawn, with nothing of how. */

import { interpolateViridis } from "d3-scale-chromatic";
import type { Axis, CaseCurve, CaseResult } from "../api/generated";
import type { Mark } from "../charts/plot";
import { type Range, valueRange } from "../charts/ranges";
import { short } from "../format";
import { labelOf, valueText } from "../state/request";
import type { Shown } from "./comparison";
import { type Look, RETURNS, SPLIT } from "./draft";
import { scoredSeries } from "./queries";

type Column = (number | null)[];

export interface Trace {
  label: string;
  colour: string;
  dash?: number[];
  x: number[];
  y: Column;
  band?: [Column, Column];
  /** The least and greatest behind each point, so that averaging hides no spike. */
  extremes?: [Column, Column];
  /** For a study, the case behind each point. */
  cases?: number[];
}

export interface Scale {
  label: string;
  range: Range;
  isLog?: boolean;
  /** Where the whole axis ends, if it can be zoomed. */
  end?: number;
  /** For values that are only names, at 0, 1, 2 and so on. */
  names?: string[];
}

export interface Heat {
  /** By column and row. */
  cells: { value: number | null; case: number }[][];
  bounds: Range;
  isLog: boolean;
  label: string;
}

export interface Figure {
  title?: string;
  x: Scale;
  y: Scale;
  traces: Trace[];
  optima: Mark[];
  heat?: Heat;
  /** The case that was clicked. */
  chosen: number | null;
}

// Okabe and Ito's, which colour-blind readers can tell apart.
const COLOURS = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#8c8c8c",
  "#8a5cd6",
];
export const variantColour = (variant: number) => COLOURS[variant % COLOURS.length] as string;

const DASHES: Record<string, number[]> = { squared_bias: [9, 5], variance: [2, 4] };
const RETURN_NAMES: Record<string, string> = { return: "behaviour", greedy_return: "greedy" };
/** Where colour stands for a setting, these tell the variants apart. */
const VARIANT_DASHES = [[], [9, 5], [2, 4], [9, 4, 2, 4]];

const valueName = (value: unknown) =>
  typeof value === "number" ? short(value, 4) : valueText(value);

function logRange(values: Column): Range {
  const positive = values.filter((value): value is number => value !== null && value > 0);
  const [least, greatest] = [Math.min(...positive), Math.max(...positive)];
  if (!positive.length) return [0.1, 1];
  return [Math.max(least, greatest * 1e-12), greatest];
}

/** A log axis is ticked from its lower end, which therefore has to be round. */
function roundLogRange([least, greatest]: Range): Range {
  const unit = 10 ** Math.floor(Math.log10(least));
  return [Math.floor(least / unit) * unit, greatest * 1.1];
}

function valueScale(
  label: string,
  traces: Trace[],
  optima: Mark[],
  look: Look,
  trims: boolean,
): Scale {
  const lines = traces.flatMap(({ y, band = [], extremes = [] }) => [y, ...band, ...extremes]);
  const [low, high] = look.log
    ? logRange(traces.flatMap(({ y }) => y))
    : valueRange(
        lines.flat(),
        optima.map(({ value }) => value),
        trims,
      );
  const isZoomed =
    look.low !== null && look.high !== null && look.low < look.high && !(look.log && look.low <= 0);
  const range: Range = isZoomed ? [look.low as number, look.high as number] : [low, high];
  return {
    label,
    range: look.log ? roundLogRange(range) : range,
    isLog: look.log,
  };
}

const zoomed = ({ from, to }: Look, [first, last]: Range): Range =>
  (from ?? first) < (to ?? last) ? [from ?? first, to ?? last] : [first, last];

function optimaOf(entries: (CaseCurve | CaseResult)[]): Mark[] {
  const marks = entries.flatMap(({ optimum: value, optimum_label: label }) =>
    value === null ? [] : [{ label, value }],
  );
  return [...new Map(marks.map((mark) => [mark.value.toPrecision(8), mark])).values()];
}

function curveFigure({ curves, look: fetched }: Shown, look: Look): Figure[] {
  if (!curves) return [];
  const [isSplit, isPair] = [fetched.series === SPLIT, fetched.series === RETURNS];
  const cases = [...new Set(curves.curves.map((curve) => curve.case))];
  const trace = (curve: CaseCurve): Trace => ({
    label: isSplit
      ? `${curve.label}: ${curves.offered[curve.series]?.toLowerCase() ?? ""}`
      : isPair
        ? `${curve.label}: ${RETURN_NAMES[curve.series]}`
        : curve.label,
    colour: variantColour(cases.indexOf(curve.case)),
    dash: isPair && curve.series !== "return" ? VARIANT_DASHES[1] : DASHES[curve.series],
    x: curve.x,
    y: curve.y,
    band: [curve.low, curve.high],
    extremes:
      !isSplit && !isPair && (curve.width > 1 || fetched.smooth > 1)
        ? [curve.min, curve.max]
        : undefined,
  });
  const [traces, optima] = [curves.curves.map(trace), optimaOf(curves.curves)];
  const end = Math.max(1, ...curves.curves.map((curve) => curve.end));
  const title = isSplit ? "Squared error" : (curves.offered[scoredSeries(fetched)] ?? "");
  const x = { label: isSplit ? "episode" : fetched.by, range: zoomed(look, [0, end]), end };
  // Only returns and lengths have first episodes that are off any useful scale.
  const trims = /return|steps/.test(fetched.series) && look.from === null;
  return [{ x, y: valueScale(title, traces, optima, look, trims), traces, optima, chosen: null }];
}

function axisScale(axis: Axis, look: Look): [Scale, number[]] {
  const numbers = axis.values.filter((value) => typeof value === "number");
  const [least, greatest] = [Math.min(...numbers), Math.max(...numbers)];
  if (numbers.length < axis.values.length || least === greatest)
    return [namedScale(axis), axis.values.map((_, at) => at)];
  const middle = numbers.toSorted((one, other) => one - other)[numbers.length >> 1] ?? 0;
  const isLog = least > 0 && greatest > 30 * least && middle < greatest / 5;
  const margin = (greatest - least) / 50;
  const whole: Range = isLog ? [least * 0.95, greatest] : [least - margin, greatest + margin];
  return [
    {
      label: labelOf(axis),
      range: isLog
        ? roundLogRange((look.from ?? 1) > 0 ? zoomed(look, whole) : whole)
        : zoomed(look, whole),
      isLog,
    },
    numbers,
  ];
}

const namedScale = (axis: Axis): Scale => ({
  label: labelOf(axis),
  range: [-0.5, axis.values.length - 0.5],
  names: axis.values.map(valueName),
});

function studyFigures({ results: report, info, look: fetched }: Shown, look: Look): Figure[] {
  const [first, ...others] = info?.axes ?? [];
  if (!report || !info || !first) return [];
  const title = report.offered[scoredSeries(fetched)] ?? "";
  const score = (result: CaseResult) => result[look.span];
  // Cases that differ only along the first axis make one line.
  const lineOf = ({ place }: CaseResult) => place.toSpliced(1, 1).join();
  const byLine = new Map(report.results.map((result) => [lineOf(result), [] as CaseResult[]]));
  for (const result of report.results) byLine.get(lineOf(result))?.push(result);
  const groups = [...byLine.values()];
  if (look.heat && others.length === 1) {
    const values = report.results.flatMap((result) => score(result).value ?? []);
    const bounds: Range = look.log ? logRange(values) : [Math.min(...values), Math.max(...values)];
    return info.variants.map((name, variant) => {
      const own = report.results.filter(({ place }) => place[0] === variant);
      const cells = first.values.map((_, column) =>
        own
          .filter(({ place }) => place[1] === column)
          .map((result) => ({ value: score(result).value, case: result.case })),
      );
      const [x, y] = [namedScale(first), namedScale(others[0] as Axis)];
      const heat = { cells, bounds, isLog: look.log, label: title };
      return {
        title: info.variants.length > 1 ? name : undefined,
        x,
        y,
        traces: [],
        optima: [],
        heat,
        chosen: look.case,
      };
    });
  }
  const [x, places] = axisScale(first, look);
  const isOrdered =
    others.length > 0 && (info.variants.length === 1 || groups.length > COLOURS.length);
  const shades = groups.length / info.variants.length;
  const traces = groups.map((group, index): Trace => {
    const [variant = 0, , ...rest] = group[0]?.place ?? [];
    const settings = others.map(
      (axis, at) => `${axis.symbol || axis.label} = ${valueName(axis.values[rest[at] ?? 0])}`,
    );
    const named = info.variants.length > 1 || !others.length ? [info.variants[variant]] : [];
    const placeOf = ({ place }: CaseResult) => places[place[1] ?? 0] ?? 0;
    const points = group.toSorted((one, other) => placeOf(one) - placeOf(other));
    const column = (name: "value" | "low" | "high") => points.map((result) => score(result)[name]);
    return {
      label: [...named, ...settings].join(", "),
      colour: isOrdered
        ? interpolateViridis(0.12 + (0.78 * (index % shades)) / Math.max(1, shades - 1))
        : variantColour(index),
      dash: isOrdered ? VARIANT_DASHES[variant % VARIANT_DASHES.length] : undefined,
      x: points.map(placeOf),
      y: column("value"),
      band: [column("low"), column("high")],
      cases: points.map((result) => result.case),
    };
  });
  const optima = optimaOf(report.results);
  const shown = optima.length === 1 ? optima : [];
  return [
    {
      x,
      y: valueScale(title, traces, shown, look, true),
      traces,
      optima: shown,
      chosen: look.case,
    },
  ];
}

/** `look` may be newer than what was fetched: a zoom moves at once, and its detail follows. */
export const figuresOf = (shown: Shown, look: Look): Figure[] =>
  shown.look.tab === "Study" ? studyFigures(shown, look) : curveFigure(shown, look);
