/** The targets that single draws have given, piled up around what they are on average. */

import { type Range, valueRange } from "../charts/ranges";
import { roundUp, short, whole } from "../format";
import { sum } from "../numbers";
import type { View } from "../state/view";
import { useSize } from "../useSize";
import { hasActionValues } from "../world/layers";
import { useDraws, WAITING } from "./useDraws";
import type { Inspection } from "./useInspection";
import { oneStepTarget } from "./visits";

const BIN = 11;
const SMALLEST_DOT = 4;
const MARGIN = { side: 16, top: 20, bottom: 28 };

interface Props {
  title: string;
  kind: "source" | "updated";
  draws: number[];
  range: Range;
  exact: { label: string; value: number } | null;
  isWaiting: boolean;
}

function ticksOf([low, high]: Range, most: number): number[] {
  const step = roundUp((high - low) / most);
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.max(0, Math.floor(high / step + 1e-9) - first + 1);
  return Array.from({ length }, (_, at) => (first + at) * step);
}

function Pile({ title, kind, draws, range: [low, high], exact, isWaiting }: Props) {
  const [ref, { width, height }] = useSize();
  const [across, floor] = [Math.max(1, width - 2 * MARGIN.side), height - MARGIN.bottom];
  const place = (value: number) => MARGIN.side + (across * (value - low)) / (high - low);
  const bins = new Map<number, number>();
  for (const draw of draws) {
    const x = Math.round(place(draw) / BIN) * BIN;
    bins.set(x, (bins.get(x) ?? 0) + 1);
  }
  const unit = Math.max(0, Math.min(BIN, (floor - MARGIN.top) / Math.max(1, ...bins.values())));
  const mean = sum(draws) / draws.length;
  const spread = Math.sqrt(sum(draws.map((draw) => (draw - mean) ** 2)) / draws.length);
  return (
    <figure class={kind}>
      <figcaption>
        <b>{title}</b>
        <small>
          {isWaiting ? (
            WAITING
          ) : (
            <>
              <span data-draws>{whole(draws.length)}</span> draw{draws.length === 1 ? "" : "s"}
            </>
          )}
          {draws.length > 0 && (
            <>
              {" "}
              · ▲ mean <span data-mean>{short(mean)}</span> · spread {short(spread, 2)}
            </>
          )}
        </small>
      </figcaption>
      <div class="pile" ref={ref}>
        <svg {...{ width, height }} aria-hidden="true">
          <path class="axis" d={`M${MARGIN.side} ${floor}h${across}`} />
          {ticksOf([low, high], Math.max(2, across / 60)).map((tick) => (
            <text key={tick} class="tick" x={place(tick)} y={height - 4}>
              {short(tick)}
            </text>
          ))}
          {[...bins].map(([x, count]) =>
            unit < SMALLEST_DOT ? (
              <path
                key={x}
                d={`M${x - BIN / 2} ${floor}h${BIN - 1}v${-1 - count * unit}h${1 - BIN}z`}
              />
            ) : (
              Array.from({ length: count }, (_, at) => (
                <circle key={`${x} ${at}`} cx={x} cy={floor - (at + 0.5) * unit} r={unit / 2} />
              ))
            ),
          )}
          {draws.length > 0 && <path class="mean" d={`M${place(mean)} ${floor}l6 10h-12z`} />}
          {exact && (
            <>
              <path class="exact" d={`M${place(exact.value)} ${floor}V${MARGIN.top - 2}`} />
              <text x={Math.max(70, Math.min(width - 70, place(exact.value)))} y={13}>
                {exact.label} {short(exact.value)}
              </text>
            </>
          )}
        </svg>
      </div>
    </figure>
  );
}

export function Targets({ view, inspection }: { view: View; inspection: Inspection }) {
  const { gamma, successors, expectation, visits, isWaiting } = useDraws(view, inspection);
  const { state, action, history } = inspection;
  const [truth, v] = [view.scene.truths[0], view.values.v];
  const targets = visits.map(({ first }) => oneStepTarget(first, gamma, v));
  const returns = visits.flatMap((visit) => visit.return ?? []);
  // Returns centre on the true value only if the policy that is evaluated also acts.
  const { target, behaviour } = history?.policies ?? {};
  const isActing = target && String(target) === String(behaviour);
  const value = hasActionValues(view) ? truth?.q?.[state]?.[action] : truth?.v[state];
  const exact = isActing && value != null ? { label: "true value", value } : null;
  const possible = successors.map((next) => oneStepTarget(next, gamma, v));
  const range = valueRange(
    [...targets, ...returns, ...possible],
    [exact?.value ?? expectation],
    false,
  );
  return (
    <div class="targets" aria-busy={isWaiting}>
      <Pile
        title="TD: R + γV(S′)"
        kind="source"
        draws={targets}
        {...{ range, isWaiting }}
        exact={history && { label: "DP backup", value: expectation }}
      />
      <Pile
        title="Monte Carlo: G"
        kind="updated"
        draws={returns}
        {...{ range, exact, isWaiting }}
      />
    </div>
  );
}
