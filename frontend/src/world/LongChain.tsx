import type { ChainPicture } from "../api/generated";
import { short, signed } from "../format";
import { dark } from "../state/theme";
import type { WorldProps } from "./BoardView";
import type { Frame } from "./ChainPlot";
import { colourer, payoutColourer } from "./colours";
import { marksOf } from "./marks";
import { Agent, Change } from "./moving";

export const END_WIDTH = 38;
const HALF = 11;

/** A chain with too many states to draw each: a band of colour between its two ends. */
export function LongChain(props: WorldProps & { picture: ChainPicture; frame: Frame; y: number }) {
  const { view, layer, picture, frame, y, selected, pinned, fan } = props;
  const { x, width, top } = frame;
  const last = view.scene.states.length - 1;
  const colour = colourer(layer.scale, dark.value);
  const stretches: { from: number; fill: string }[] = [];
  for (let state = 1; state < last; state++) {
    const value = layer.ofState(state);
    const fill = value === null ? "url(#hatch)" : colour(value).css;
    if (fill !== stretches.at(-1)?.fill) stretches.push({ from: state, fill });
  }
  const marks = marksOf(view);
  const place = (state: number) =>
    state === 0 ? END_WIDTH / 2 : state === last ? width - END_WIDTH / 2 : x(state);
  const lines = [
    ["source", marks?.source?.state],
    ["updated", marks?.updated.state],
    ["chosen", selected ?? pinned],
  ] as const;
  const reach = [...(fan?.to.keys() ?? [])];
  return (
    <>
      {stretches.map(({ from, fill }) => (
        <rect
          key={from}
          x={x(from)}
          y={y - HALF}
          width={x(last) - x(from)}
          height={2 * HALF}
          fill={fill}
        />
      ))}
      {[0, last].map((state) => {
        const payout = picture.payouts[state] ?? 0;
        const { css, text } = payoutColourer(layer.scale, dark.value)(payout);
        return (
          <g key={state} transform={`translate(${place(state)} ${y})`}>
            <rect class="node" x={-16} y={-16} width={32} height={32} rx={6} fill={css} />
            <text y={5} font-weight="600" fill={text}>
              {signed(short(payout))}
            </text>
          </g>
        );
      })}
      <g class="axes">
        {[1, picture.start, last - 1].map((state) => (
          <text key={state} x={x(state) + (state === last - 1 ? -14 : 4)} y={y + HALF + 16}>
            {view.scene.states[state]}
            {state === picture.start && " (start)"}
          </text>
        ))}
      </g>
      {reach.length > 0 && (
        <path
          class="tile source"
          d={`M${x(Math.min(...reach))} ${y - HALF - 5}H${x(Math.max(...reach))}`}
        />
      )}
      {lines.map(
        ([role, state]) =>
          state != null && (
            <path key={role} class={`guide ${role}`} d={`M${place(state)} ${top}V${y + HALF}`} />
          ),
      )}
      <Agent view={view} place={(state) => [place(state), y - HALF - 4]}>
        <circle r={8} stroke-width={2.5} />
      </Agent>
      {marks?.change && layer.isEstimate && (
        <Change at={[place(marks.updated.state), top + 12]} width={width} text={marks.change} />
      )}
    </>
  );
}
