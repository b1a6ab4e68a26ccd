import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import { short, whole } from "../format";
import { sharpness } from "../state/display";
import { dark, fontsLoaded, ink } from "../state/theme";
import { useSize } from "../useSize";
import { type Look, NO_ZOOM } from "./draft";
import type { Figure, Trace } from "./figure";
import { createFigure, shapeOf } from "./plot";

interface Props {
  figure: Figure;
  onChange(changes: Partial<Look>): void;
}

const rounded = (value: number, span: number) =>
  Number(value.toFixed(Math.max(0, Math.min(20, 3 - Math.floor(Math.log10(span))))));

function nearest({ x }: Trace, place: number): number {
  const distances = x.map((each) => Math.abs(each - place));
  return distances.indexOf(Math.min(...distances));
}

function caseAt(plot: uPlot, { heat, traces }: Figure, left: number, top: number): number | null {
  const [x, y] = [plot.posToVal(left, "x"), plot.posToVal(top, "y")];
  if (heat) return heat.cells[Math.round(x)]?.[Math.round(y)]?.case ?? null;
  const near = traces.map((trace) => {
    const at = nearest(trace, x);
    return {
      number: trace.cases?.[at] ?? null,
      distance: Math.abs((trace.y[at] ?? Number.POSITIVE_INFINITY) - y),
    };
  });
  return near.toSorted((one, other) => one.distance - other.distance)[0]?.number ?? null;
}

/** A drag or the wheel zooms, a double click goes back, and a click picks a case of a study. */
export function FigureView(props: Props) {
  const { figure } = props;
  const [ref, size] = useSize();
  const drawn = useRef<ReturnType<typeof createFigure> | null>(null);
  const latest = useRef(props);
  latest.current = props;
  const [pointed, setPointed] = useState<number | null>(null);
  const shape = [size, dark.value, fontsLoaded.value, shapeOf(figure), sharpness.value];
  useLayoutEffect(() => {
    if (!size.width) return;
    const inks = { text: ink("text"), muted: ink("muted"), grid: ink("grid"), card: ink("card") };
    const change = (changes: Partial<Look>) => latest.current.onChange(changes);
    const between = (one: number, other: number) => [
      rounded(one, other - one),
      rounded(other, other - one),
    ];
    const zoomToSelection = (self: uPlot) => {
      const { left, top, width, height } = self.select;
      if (!width || !height) return;
      const [from, to] = between(self.posToVal(left, "x"), self.posToVal(left + width, "x"));
      const [low, high] = between(self.posToVal(top + height, "y"), self.posToVal(top, "y"));
      const [isWide, isTall] = [
        width > self.over.clientWidth - 2,
        height > self.over.clientHeight - 2,
      ];
      change({ ...(!isWide && { from, to }), ...(!isTall && { low, high }) });
      self.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    };
    const point = (self: uPlot) => {
      const left = self.cursor.left ?? -1;
      setPointed(left < 0 ? null : self.posToVal(left, "x"));
    };
    const hooks = { setSelect: [zoomToSelection], setCursor: [point] };
    const large = { width: size.width * sharpness.value, height: size.height * sharpness.value };
    drawn.current = createFigure(
      ref.current as HTMLElement,
      large,
      figure,
      inks,
      sharpness.value,
      hooks,
    );
    const { plot } = drawn.current;
    plot.over.addEventListener("dblclick", () => change(NO_ZOOM));
    plot.over.addEventListener("click", ({ offsetX, offsetY }) => {
      const number = caseAt(plot, latest.current.figure, offsetX, offsetY);
      if (number !== null) change({ case: number });
    });
    plot.over.addEventListener("wheel", (event) => {
      const { x, traces } = latest.current.figure;
      if (traces[0]?.cases || !traces.length) return;
      event.preventDefault();
      const [middle, factor] = [plot.posToVal(event.offsetX, "x"), 1.002 ** event.deltaY];
      const [from = 0, to = 0] = x.range.map((edge) => middle + (edge - middle) * factor);
      const end = x.end ?? to;
      if (to - from >= end) change(NO_ZOOM);
      else if (to - from > 4)
        change({ from: Math.max(0, Math.floor(from)), to: Math.min(end, Math.ceil(to)) });
    });
    return () => plot.destroy();
  }, shape);
  useLayoutEffect(() => drawn.current?.draw(figure), [figure, ...shape]);

  const reading = (trace: Trace, place: number | null) =>
    place === null ? null : (trace.y[nearest(trace, place)] ?? null);
  const first = figure.traces[0];
  const place = first && pointed !== null ? first.x[nearest(first, pointed)] : undefined;
  const spoken = figure.traces.map(
    (trace) => `${trace.label} ends at ${short(trace.y.findLast((y) => y !== null) ?? Number.NaN)}`,
  );
  return (
    <figure>
      <figcaption>
        {figure.title && <b>{figure.title}</b>}
        {figure.traces.map((trace) => (
          <span key={trace.label} class="key">
            <svg viewBox="0 0 22 4" aria-hidden="true">
              <path
                d="M0 2h22"
                stroke={trace.colour}
                stroke-width={3.5}
                stroke-dasharray={trace.dash?.join(" ")}
              />
            </svg>
            {trace.label}
          </span>
        ))}
      </figcaption>
      <div
        class="plot"
        ref={ref}
        role="img"
        aria-label={`${figure.heat?.label ?? figure.y.label} by ${figure.x.label}. ${spoken.join("; ")}`}
      />
      {place !== undefined && (
        <output data-side={place > (figure.x.range[0] + figure.x.range[1]) / 2 ? "left" : "right"}>
          <b>
            {figure.x.label}{" "}
            {figure.x.names?.[place] ?? (place > 1000 ? whole(Math.round(place)) : short(place, 4))}
          </b>
          {figure.traces.slice(0, 12).map((trace) => {
            const value = reading(trace, pointed);
            return (
              <span key={trace.label}>
                <i style={{ background: trace.colour }} /> {value === null ? "–" : short(value, 4)}
              </span>
            );
          })}
        </output>
      )}
    </figure>
  );
}
