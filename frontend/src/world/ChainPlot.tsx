/** A layer as a graph over a chain's states, as the textbook draws it. */

import type { Truth } from "../api/generated";
import { compact } from "../format";
import type { View } from "../state/view";
import type { Layer, Shown } from "./layers";

export interface Frame {
  x(state: number): number;
  y(value: number): number;
  width: number;
  top: number;
  bottom: number;
}

const KEY_ROW = 19;

interface Line {
  label: string;
  look: string;
  of(state: number): Shown | undefined;
}

function linesOf(view: View, layer: Layer, truth: Truth): Line[] {
  const { scene } = view;
  const own = (state: number) =>
    layer.ofState(state) ??
    layer.initial?.(state, null) ??
    (view.linear && layer.isEstimate ? 0 : null);
  const exact = scene.truths[0] ?? truth;
  const fits = (scene.features?.fits ?? []).map(({ symbol, v }, at) => ({
    label: symbol,
    look: at ? "fixed-point" : "best-fit",
    of: (state: number) => v[state],
  }));
  return [
    { label: layer.caption, look: "estimate", of: own },
    ...(layer.scale.palette === "value" && !layer.isOwnScale
      ? [{ label: "true values", look: "exact", of: (state: number) => exact.v[state] }, ...fits]
      : []),
  ];
}

/** Where each key begins. They wrap where the room is narrow. */
function keyPlaces(labels: string[], width: number) {
  let [x, row] = [0, 0];
  return labels.map((label) => {
    const length = 42 + 7 * label.length;
    if (x && x + length > width) [x, row] = [0, row + 1];
    x += length;
    return [x - length, row * KEY_ROW] as const;
  });
}

/** The room that the keys take. It does not depend on the layer, so the graph stays put. */
export const keysHeight = ({ scene }: View, width: number) =>
  34 + (scene.features?.fits.length && width < 560 ? KEY_ROW : 0);

export function ChainPlot(props: { view: View; layer: Layer; truth: Truth; frame: Frame }) {
  const { view, layer, truth, frame } = props;
  const { x, y, width, top, bottom } = frame;
  const inner = view.scene.states.map((_, state) => state).slice(1, -1);
  const { low, high, palette } = layer.scale;
  const path = (of: Line["of"]) =>
    inner
      .map((state) => {
        const [value, joins] = [of(state), state > 1 && of(state - 1) != null];
        return value == null ? "" : `${joins ? "L" : "M"}${x(state)} ${y(value).toFixed(1)}`;
      })
      .join("");
  const levels =
    palette === "count"
      ? Array.from({ length: Math.round(Math.log10(high)) + 1 }, (_, power) => 10 ** power)
      : [0, 0.25, 0.5, 0.75, 1].map((share) => low + share * (high - low));
  const [left, right] = [(x(0) + x(1)) / 2, (x(inner.length) + x(inner.length + 1)) / 2];
  const lines = linesOf(view, layer, truth);
  const mu = lines.length > 2 ? (view.scene.features?.distribution ?? []) : [];
  const most = Math.max(...mu.map((share) => share ?? 0));
  const heights = inner.map(
    (s) => `${x(s)} ${bottom - ((mu[s] ?? 0) / most) * 0.9 * (bottom - top)}`,
  );
  const keys = [...lines, ...(mu.length ? [{ label: "μ", look: "distribution" }] : [])];
  const places = keyPlaces(
    keys.map(({ label }) => label),
    width - left,
  );
  return (
    <>
      {mu.length > 0 && (
        <path class="distribution" d={`M${x(1)} ${bottom}L${heights.join("L")}V${bottom}Z`} />
      )}
      {levels.map((level) => (
        <g key={level} class="axes" transform={`translate(0 ${y(level)})`}>
          <path d={`M${left} 0H${right}`} stroke="var(--grid)" />
          <text x={Math.max(14, left - 24)} y={5}>
            {compact(level)}
          </text>
        </g>
      ))}
      {keys.map(({ label, look }, at) => (
        <g key={look} class="keys" transform={`translate(${left} 12) translate(${places[at]})`}>
          <path class={look} d={look === "distribution" ? "M0-6h22v12h-22z" : "M0 0h22"} />
          <text x={28} y={5}>
            {label}
          </text>
        </g>
      ))}
      {layer.boxes?.map(([[from = 0, to = 0] = []], at, all) => (
        <path
          key={at}
          class="tile updated"
          d={`M${left + from * (right - left)} ${bottom - 4 - at * Math.min(9, 80 / all.length)}H${left + to * (right - left)}`}
        />
      ))}
      {lines.toReversed().map(({ look, of }) => (
        <path key={look} class={look} d={path(of)} />
      ))}
    </>
  );
}
