import type { ChainPicture, Truth } from "../api/generated";
import { compact, short, signed } from "../format";
import { dark } from "../state/theme";
import type { Size } from "../useSize";
import type { WorldProps } from "./BoardView";
import { colourer, payoutColourer } from "./colours";
import type { Shown } from "./layers";
import { marksOf, roleOf } from "./marks";
import { Agent, Change } from "./moving";
import { selectable } from "./selectable";
import { Hatch, Workings } from "./Workings";

type Props = WorldProps & { picture: ChainPicture; truth: Truth; room: Size };

/** The layer as a graph over the states, as the textbook draws it, above the chain itself. */
export function ChainView(props: Props) {
  const { view, layer, picture, truth, room, selected, pinned } = props;
  const { width, height } = room;
  const states = view.scene.states.map((_, state) => state);
  const inner = states.filter((state) => picture.payouts[state] === undefined);
  const pitch = width / states.length;
  const radius = Math.min(36, pitch * 0.4);
  const [top, chain] = [34, height - radius - 34];
  const bottom = chain - radius - 72;
  const { low, high, palette } = layer.scale;
  const x = (state: number) => (state + 0.5) * pitch;
  const y = (value: number) => {
    const share =
      palette === "count" ? Math.log(value) / Math.log(high) : (value - low) / (high - low);
    return bottom - Math.max(0, Math.min(1, share)) * (bottom - top);
  };
  const path = (of: (state: number) => Shown | undefined) =>
    inner
      .map((state) => {
        const value = of(state);
        const joins = inner.includes(state - 1) && of(state - 1) != null;
        return value == null ? "" : `${joins ? "L" : "M"}${x(state)} ${y(value)}`;
      })
      .join("");
  const levels =
    palette === "count"
      ? Array.from({ length: Math.round(Math.log10(high)) + 1 }, (_, power) => 10 ** power)
      : [0, 0.25, 0.5, 0.75, 1].map((share) => low + share * (high - low));

  const colour = colourer(layer.scale, dark.value);
  const payoutColour = payoutColourer(layer.scale, dark.value);
  const marks = marksOf(view);
  const handlers = { select: props.onSelect, pin: props.onPin };
  const estimate = (state: number) => layer.ofState(state) ?? layer.initial?.(state, null);
  const showsTruth = palette === "value";
  return (
    <div class="board" {...selectable({ rows: 1, columns: states.length }, selected, handlers)}>
      <svg class="diagram" width={width} height={height} aria-hidden="true">
        <Hatch />
        {levels.map((level) => (
          <g key={level} class="axes" transform={`translate(0 ${y(level)})`}>
            <path d={`M${pitch} 0H${width - pitch}`} stroke="var(--grid)" />
            <text x={Math.max(12, pitch - 24)} y={5}>
              {compact(level)}
            </text>
          </g>
        ))}
        <g class="keys" transform={`translate(${pitch} 12)`}>
          <path class="estimate" d="M0 0h22" />
          <text x={28} y={5}>
            {layer.caption}
          </text>
          {showsTruth && <path class="exact" d="M130 0h22" />}
          <text x={158} y={5}>
            {showsTruth && "true values"}
          </text>
        </g>
        {showsTruth && <path class="exact" d={path((state) => truth.v[state])} />}
        <path class="estimate" d={path(estimate)} />
        <path class="links" d={`M${x(0)} ${chain}H${x(states.length - 1)}`} />
        {states.map((state) => {
          const payout = picture.payouts[state];
          const value = payout ?? layer.ofState(state);
          const swatch =
            value === null ? null : (payout === undefined ? colour : payoutColour)(value);
          const box = { x: -radius, y: -radius, width: 2 * radius, height: 2 * radius };
          const text =
            payout === undefined ? value !== null && layer.format?.(value) : signed(short(payout));
          return (
            <g key={state} transform={`translate(${x(state)} ${chain})`}>
              {payout === undefined && value !== null && (
                <circle class="point" r={5} cy={y(value) - chain} />
              )}
              <rect
                {...box}
                class={`node ${roleOf(marks, state) ?? (state === selected || state === pinned ? "chosen" : "")}`}
                rx={payout === undefined ? radius : 6}
                fill={swatch?.css ?? "url(#hatch)"}
              />
              <text
                y={radius * 0.2}
                font-size={radius * 0.56}
                font-weight="600"
                fill={swatch?.text}
              >
                {radius >= 17 && text}
              </text>
              <text class="name" y={radius + 22} font-size={Math.min(15, pitch * 0.62)}>
                {payout === undefined
                  ? view.scene.states[state]
                  : pitch > 40
                    ? "end"
                    : signed(short(payout))}
                {state === picture.start && pitch > 70 && " (start)"}
              </text>
            </g>
          );
        })}
        <Workings
          view={view}
          fan={props.fan ?? marks?.fan}
          size={2.6 * radius}
          spot={(state, action) => [
            x(state),
            action === null ? chain - radius - 4 : chain - radius - 26,
          ]}
        />
        <Agent view={view} place={(state) => [x(state), chain - radius - 4]}>
          <circle r={Math.max(7, radius * 0.3)} stroke-width={2.5} />
        </Agent>
        {marks?.change && layer.isEstimate && (
          <Change
            at={[x(marks.updated.state), chain - radius - 50]}
            width={width}
            text={marks.change}
          />
        )}
      </svg>
    </div>
  );
}
