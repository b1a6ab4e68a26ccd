import type { ChainPicture, Truth } from "../api/generated";
import { short, signed } from "../format";
import { clamped } from "../numbers";
import { dark } from "../state/theme";
import type { Size } from "../useSize";
import type { WorldProps } from "./BoardView";
import { ChainPlot, type Frame, keysHeight } from "./ChainPlot";
import { colourer, payoutColourer } from "./colours";
import { Hatch } from "./Hatch";
import { END_WIDTH, LongChain } from "./LongChain";
import { marksOf, roleOf } from "./marks";
import { Agent, Change } from "./moving";
import { selectable } from "./selectable";
import { Workings } from "./Workings";

type Props = WorldProps & { picture: ChainPicture; truth: Truth; room: Size };

const SMALLEST_PITCH = 12;

/** The layer as a graph over the states, above the chain itself. */
export function ChainView(props: Props) {
  const { view, layer, truth, room, selected } = props;
  const { width, height } = room;
  const count = view.scene.states.length;
  const isLong = width / count < SMALLEST_PITCH && count > 30;
  const margin = isLong ? END_WIDTH : 0;
  const pitch = (width - 2 * margin) / count;
  const radius = Math.min(36, pitch * 0.4);
  const [top, chain] = [keysHeight(view, width), height - (isLong ? 30 : radius + 34)];
  const bottom = chain - (isLong ? 30 : radius + 72);
  const { low, high, palette } = layer.scale;
  const y = (value: number) => {
    const share =
      palette === "count" ? Math.log(value) / Math.log(high) : (value - low) / (high - low);
    return bottom - clamped(share) * (bottom - top);
  };
  const frame = { x: (state: number) => margin + (state + 0.5) * pitch, y, width, top, bottom };
  const handlers = { select: props.onSelect, pin: props.onPin };
  return (
    <div class="board" {...selectable({ rows: 1, columns: count, margin }, selected, handlers)}>
      <svg class="diagram" width={width} height={height} aria-hidden="true">
        <Hatch />
        <ChainPlot {...{ view, layer, truth, frame }} />
        {isLong ? (
          <LongChain {...props} frame={frame} y={chain} />
        ) : (
          <Links {...props} {...{ frame, chain, radius, pitch }} />
        )}
      </svg>
    </div>
  );
}

function Links(props: Props & { frame: Frame; chain: number; radius: number; pitch: number }) {
  const { view, layer, picture, selected, pinned, frame, chain, radius, pitch } = props;
  const { x, y, width } = frame;
  const states = view.scene.states.map((_, state) => state);
  const colour = colourer(layer.scale, dark.value);
  const payoutColour = payoutColourer(layer.scale, dark.value);
  const marks = marksOf(view);
  return (
    <>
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
            <text y={radius * 0.2} font-size={radius * 0.56} font-weight="600" fill={swatch?.text}>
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
    </>
  );
}
