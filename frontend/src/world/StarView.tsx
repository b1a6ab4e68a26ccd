import { dark } from "../state/theme";
import { isRacing } from "../state/view";
import type { Size } from "../useSize";
import { arrowHead, curve } from "./arrows";
import type { WorldProps } from "./BoardView";
import type { Point } from "./board";
import { colourer } from "./colours";
import { Hatch } from "./Hatch";
import { marksOf, roleOf } from "./marks";
import { Agent, Change } from "./moving";
import { selectableShapes } from "./selectable";

/** Baird's example: a dashed action leads to any upper state, and a solid one to the lower. */
export function StarView(props: WorldProps & { room: Size }) {
  const { view, layer, room, selected, pinned, onSelect, onPin } = props;
  const { width, height } = room;
  const { states, actions, features } = view.scene;
  const last = states.length - 1;
  const radius = Math.min(40, (0.44 * width) / last, height / 7);
  const [rail, upper, lower] = [20, radius + 68, height - radius - 46];
  const place = (state: number): Point =>
    state === last ? [width / 2, lower] : [((state + 0.5) * width) / last, upper];
  const colour = colourer(layer.scale, dark.value);
  const marks = marksOf(view);
  const move = isRacing(view) ? null : view.latest.move;
  const taken = (isTaken: boolean) => `link ${isTaken ? "taken" : ""}`;
  const attributes = selectableShapes(states.length, selected, { select: onSelect, pin: onPin });
  const [middle, loop] = [width / 2, lower + radius + 2];
  const loopTip: Point = [middle + 0.45 * radius, loop - 3];
  return (
    <div class="board" {...attributes}>
      <svg class="diagram graph star" width={width} height={height} aria-hidden="true">
        <Hatch />
        <path class="link dashed" d={`M${place(0)[0]} ${rail}H${place(last - 1)[0]}`} />
        <text class="note" x={middle} y={rail - 8}>
          {actions[0]}: from anywhere to any of these
        </text>
        {states.slice(0, last).map((name, state) => {
          const [x] = place(state);
          const tip: Point = [x, upper - radius - 22];
          const { line, head } = curve(place(state), place(last), radius + 4, 0);
          return (
            <g key={name}>
              <g class={taken(move?.action === 0 && move.next_state === state)}>
                <path class="dashed" d={`M${x} ${rail}L${tip}`} />
                <path d={arrowHead([x, rail], tip, 8)} />
              </g>
              <path class={taken(move?.action === 1 && move.state === state)} d={line + head} />
            </g>
          );
        })}
        <path
          class={taken(move?.action === 1 && move.state === last)}
          d={`M${middle - 0.45 * radius} ${loop - 3}C${middle - radius} ${loop + 42} ${middle + radius} ${loop + 42} ${loopTip}${arrowHead([middle + 0.75 * radius, loop + 22], loopTip, 9)}`}
        />
        <text class="note" x={middle + radius + 10} y={loop + 24}>
          {actions[1]}
        </text>
        {states.map((name, state) => {
          const value = layer.ofState(state);
          const swatch = value === null ? null : colour(value);
          const isChosen = state === selected || state === pinned;
          const text = value !== null && layer.format ? layer.format(value) : "";
          const sum = features?.sums[state];
          return (
            <g key={name} data-state={state} transform={`translate(${place(state)})`}>
              <circle
                class={`node ${roleOf(marks, state) ?? (isChosen ? "chosen" : "")}`}
                r={radius}
                fill={swatch?.css ?? "url(#hatch)"}
              />
              <text
                class="haloed name"
                {...(state === last ? { x: -radius - 8, y: 5 } : { y: -radius - 6 })}
                text-anchor={state === last ? "end" : "middle"}
                font-size={Math.min(15, radius / 2)}
              >
                {sum ? `${radius > 30 ? `${name}: ` : ""}${sum}` : name}
              </text>
              <text
                y={5}
                font-size={Math.min(radius * 0.5, (3 * radius) / text.length)}
                font-weight={600}
                fill={swatch?.text}
              >
                {text}
              </text>
            </g>
          );
        })}
        <Agent
          view={view}
          place={(state) => [place(state)[0] + 0.75 * radius, place(state)[1] + 0.75 * radius]}
        >
          <circle r={9} stroke-width={2} />
        </Agent>
        {marks?.change && layer.isEstimate && (
          <Change
            at={[
              place(marks.updated.state)[0],
              place(marks.updated.state)[1] +
                (marks.updated.state === last ? -1 : 1) * (radius + 20),
            ]}
            width={width}
            text={marks.change}
          />
        )}
      </svg>
    </div>
  );
}
