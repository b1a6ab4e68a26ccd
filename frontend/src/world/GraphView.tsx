import { useMemo } from "preact/hooks";
import type { GraphPicture } from "../api/generated";
import { presents } from "../state/display";
import { dark } from "../state/theme";
import { actionsIn, isRacing } from "../state/view";
import type { Size } from "../useSize";
import type { WorldProps } from "./BoardView";
import type { Point } from "./board";
import { colourer } from "./colours";
import {
  ACTION_HEIGHT,
  type Diagram,
  diagramOf,
  halfWidthOf,
  type Link,
  NUMBER_WIDTH,
  STATE_RADIUS,
} from "./graph";
import { Hatch } from "./Hatch";
import type { Shown } from "./layers";
import { marksOf, roleOf } from "./marks";
import { Agent, Change } from "./moving";
import { selectableShapes } from "./selectable";
import { Workings } from "./Workings";

const [SMALLEST_ZOOM, LARGEST_ZOOM] = [0.8, 1.5];

/** States are circles and actions are boxes. An arrow gives its chance and its reward. */
export function GraphView(props: WorldProps & { picture: GraphPicture; room: Size }) {
  const { view, layer, picture, room, selected, pinned, onSelect, onPin } = props;
  const { scene } = view;
  const diagrams = useMemo(
    () =>
      (["LR", "TB"] as const).map((way) =>
        diagramOf(scene, picture, way, presents.value && way === "TB"),
      ),
    [scene, presents.value],
  );
  const zoomOf = ({ width, height }: Diagram) =>
    Math.min(LARGEST_ZOOM, room.width / width, room.height / height);
  const diagram = diagrams.reduce((best, each) => (zoomOf(each) > zoomOf(best) ? each : best));
  // Past this its lettering cannot be read, so it scrolls instead.
  const zoom = Math.max(zoomOf(diagram), props.isBare ? 0 : SMALLEST_ZOOM);

  const colour = colourer(layer.scale, dark.value);
  const marks = marksOf(view);
  const role = (state: number, action?: number) => {
    const found = roleOf(marks, state, action);
    return found === (layer.only ?? found) ? found : undefined;
  };
  const fan = props.fan ?? marks?.fan;
  const move = isRacing(view) ? null : view.latest.move;
  const emphasis = ({ state, action, to }: Link) => {
    if (fan?.from === state && (fan.action ?? action) === action) return "source";
    const wasTaken = move?.state === state && move.action === action;
    return wasTaken && (to ?? move.next_state) === move.next_state ? "taken" : "";
  };
  const face = (value: Shown, initial: Shown = null) => ({
    fill: value === null ? "url(#hatch)" : colour(value).css,
    ink: value === null ? "var(--muted)" : colour(value).text,
    text: (value ?? initial) !== null && layer.format?.((value ?? initial) as number),
  });
  const place = (state: number) => diagram.states[state] as Point;
  const spot = (state: number, action: number | null): Point => {
    const box = diagram.actions.find((each) => each.state === state && each.action === action);
    if (box && layer.ofAction) return [box.at[0] + box.width / 2, box.at[1] - ACTION_HEIGHT / 2];
    const [x, y] = place(state);
    return action === null ? [x, y] : [x - 0.75 * STATE_RADIUS, y + 0.75 * STATE_RADIUS];
  };
  const changePlace = (state: number): Point => {
    const [x, y] = place(state);
    return diagram.isTight
      ? [x - halfWidthOf(scene.states[state]) - 70, y]
      : [x, y - STATE_RADIUS - 18];
  };
  const attributes = selectableShapes(scene.states.length, selected, {
    select: onSelect,
    pin: onPin,
  });
  const [width, height] = [diagram.width * zoom, diagram.height * zoom];
  return (
    <div class={zoom > zoomOf(diagram) ? "scrolled" : "stack"}>
      <div class="board" style={{ width: `${width}px`, height: `${height}px` }} {...attributes}>
        <svg
          class="diagram graph"
          width={width}
          height={height}
          viewBox={`0 0 ${diagram.width} ${diagram.height}`}
          aria-hidden="true"
        >
          <Hatch />
          {diagram.links.map((link, index) => (
            <path key={index} class={`link ${emphasis(link)}`} d={link.path} />
          ))}
          {diagram.links.map(
            ({ label, at: [x, y] }, index) =>
              label && (
                <text key={index} class="note haloed" x={x} y={y + 4}>
                  {label}
                </text>
              ),
          )}
          {diagram.actions.map(({ state, action, at, width }) => {
            const { fill, ink, text } = layer.ofAction
              ? face(layer.ofAction(state, action), layer.initial?.(state, action))
              : { fill: "var(--card)", ink: "var(--text)", text: "" };
            const isBest = actionsIn(layer.arrows?.(state)).includes(action);
            return (
              <g
                key={`${state} ${action}`}
                data-state={state}
                transform={`translate(${at})`}
                font-weight={isBest ? 700 : 400}
              >
                <rect
                  class={`node ${role(state, action) ?? (isBest ? "best" : "")}`}
                  x={-width / 2}
                  y={-ACTION_HEIGHT / 2}
                  width={width}
                  height={ACTION_HEIGHT}
                  rx={6}
                  fill={fill}
                />
                <text x={text ? -NUMBER_WIDTH / 2 : 0} y={5} fill={ink}>
                  {scene.actions[action]}
                </text>
                <text x={width / 2 - 7} y={5} text-anchor="end" fill={ink}>
                  {text}
                </text>
              </g>
            );
          })}
          {scene.states.map((name, state) => {
            const isEnd = picture.terminals.includes(state);
            const { fill, ink, text } = isEnd
              ? { fill: "var(--wall)", ink: "#ffffff", text: "" }
              : face(layer.ofState(state), layer.initial?.(state, null));
            const mark =
              marks?.[role(state) ?? "updated"]?.action === null || !layer.ofAction
                ? role(state)
                : undefined;
            const [half, side] = [halfWidthOf(name), isEnd ? 0.6 * STATE_RADIUS : STATE_RADIUS];
            return (
              <g key={name} data-state={state} transform={`translate(${place(state)})`}>
                <rect
                  class={`node ${mark ?? (state === selected || state === pinned ? "chosen" : "")}`}
                  x={-half}
                  y={-side}
                  width={2 * half}
                  height={2 * side}
                  rx={isEnd ? 6 : side}
                  fill={fill}
                />
                <text y={text ? -3 : 5} font-weight={650} fill={ink}>
                  {name}
                </text>
                <text y={14} fill={ink}>
                  {text}
                </text>
                {picture.starts.includes(state) && (
                  <text class="note haloed" y={STATE_RADIUS + 15}>
                    start
                  </text>
                )}
              </g>
            );
          })}
          <Workings
            view={{ ...view, latest: { ...view.latest, trail: [] } }}
            size={2 * STATE_RADIUS}
            spot={spot}
          />
          <Agent view={view} place={(state) => [place(state)[0] + 22, place(state)[1] - 24]}>
            <circle r={9} stroke-width={2} />
          </Agent>
          {marks?.change && layer.isEstimate && (
            <Change
              at={changePlace(marks.updated.state)}
              width={diagram.width}
              text={marks.change}
            />
          )}
        </svg>
      </div>
    </div>
  );
}
