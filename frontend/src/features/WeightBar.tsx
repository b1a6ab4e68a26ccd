import type { Linear } from "../api/generated";
import { compact, roundUp, short, whole } from "../format";
import type { View } from "../state/view";
import { useSize } from "../useSize";

const MOST_NUMBERED = 12;
const HEIGHT = 44;
const LETTER = 7.6;
const SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉";

const nameOf = (index: number) =>
  `w${String(index + 1).replace(/\d/g, (digit) => SUBSCRIPTS[Number(digit)] ?? "")}`;

/** One bar for each weight. Those of the latest update's features are marked. */
export function WeightBar({ view, linear }: { view: View; linear: Linear }) {
  const [ref, { width }] = useSize();
  const { scene, values } = view;
  const { count, column, active } = linear;
  const weights = linear.weights.map((weight) => weight ?? 0);
  const [least, greatest] = [Math.min(0, ...weights), Math.max(0, ...weights)];
  const [low, high] = [-roundUp(-least), roundUp(greatest) || Number(!least)];
  const y = (weight: number) => (HEIGHT * (high - weight)) / (high - low);
  const pitch = width / weights.length;
  const texts =
    count > MOST_NUMBERED
      ? []
      : weights.map((weight) => compact(Number(weight.toPrecision(pitch > 60 ? 3 : 2))));
  const spare = pitch - LETTER * Math.max(0, ...texts.map(({ length }) => length)) - 3;
  const isNumbered = texts.length > 0 && spare > 0;
  const lit = new Set(active.map(([at = 0]) => Math.floor(at / Math.ceil(count / weights.length))));
  const bars = (isLit: boolean, thinnest: number) => {
    const side = Math.max(thinnest, Math.min(44, pitch * (pitch > 3 ? 0.8 : 1)));
    const bar = (weight: number, at: number) => {
      const [left, tall] = [(at + 0.5) * pitch - side / 2, Math.abs(y(weight) - y(0))];
      const shown = Math.max(tall, isLit ? 3 : 0);
      return `M${left} ${Math.min(y(weight), y(0)) - (shown - tall) / 2}h${side}v${shown}h${-side}z`;
    };
    return weights.flatMap((weight, at) => (lit.has(at) === isLit ? bar(weight, at) : [])).join("");
  };
  const action = values.q && scene.unit === "episode" && scene.actions.length > 1;
  return (
    <figure class="weights">
      <figcaption>
        <b>
          {whole(count)} {count > 1 ? "weights" : "weight"}
        </b>
        {action && ` for “${scene.actions[column]}”`} · {scene.features?.title}
        <span class="updated">active</span>
      </figcaption>
      <span class="range">
        <span>{compact(high)}</span>
        <span>{compact(low)}</span>
      </span>
      <div ref={ref}>
        <svg
          width={width}
          height={HEIGHT + (texts.length ? 17 : 0)}
          role="img"
          aria-label={`The weights lie between ${short(least)} and ${short(greatest)}`}
        >
          <path class="zero" d={`M0 ${y(0)}H${width}`} />
          <path d={bars(false, 0)} />
          <path class="updated" d={bars(true, 2.5)} />
          {isNumbered &&
            texts.map((text, at) => (
              <text key={at} x={(at + 0.5) * pitch} y={HEIGHT + 15} data-weight>
                {spare > 3 * LETTER && `${nameOf(at)} `}
                {text}
              </text>
            ))}
        </svg>
      </div>
    </figure>
  );
}
