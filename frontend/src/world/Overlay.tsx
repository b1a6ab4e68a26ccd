import type { ComponentChildren } from "preact";
import type { Editor } from "../editor/editor";
import { zoom } from "../state/display";
import type { View } from "../state/view";
import { type Board, CORNERS, canSplit, centreOf, type Layout, type Point } from "./board";
import { Axes, Landmarks, Prizes } from "./furniture";
import type { Layer } from "./layers";
import { type Entry, type Fan, marksOf } from "./marks";
import { Agent, Change } from "./moving";
import { Workings } from "./Workings";

interface Props {
  view: View;
  board: Board;
  layout: Layout;
  layer: Layer;
  selected: number | null;
  pinned: number | null;
  fan?: Fan;
  editor?: Editor;
  /** Drawn under the marks, and in place of the usual agent. */
  scenery?: ComponentChildren;
  agent?: ComponentChildren;
}

export function Overlay(props: Props) {
  const { view, board, layout, layer, selected, pinned, editor, scenery, agent } = props;
  const { cell, gap, width, height } = layout;
  const half = (cell - gap) / 2;
  const isSplit = layer.ofAction && canSplit(board, layout);
  const centre = (state: number) => centreOf(board, layout, board.cellOf(state));
  const isShown = (entry: Entry | null): entry is Entry =>
    entry !== null &&
    board.cellOf(entry.state) >= 0 &&
    board.stateAt(board.cellOf(entry.state)) === entry.state;
  /** The outer corner of an action's triangle, which neither its number nor an arrow takes. */
  const spot = (state: number, action: number | null): Point | null => {
    if (!isShown({ state, action })) return null;
    const [x, y] = centre(state);
    if (action === null) return [x, y];
    const corners = isSplit && CORNERS[board.turns[action] ?? -1];
    if (!corners) return [x - 0.62 * half, y + 0.62 * half];
    const [a, b, c, d] = corners;
    return [x + (0.76 * a + 0.24 * c) * half * 0.8, y + (0.76 * b + 0.24 * d) * half * 0.8];
  };

  const outline = ({ state, action }: Entry) => {
    const [x, y] = centre(state);
    const corners = isSplit && action !== null && CORNERS[board.turns[action] ?? -1];
    if (!corners) return `M${x - half} ${y - half}h${2 * half}v${2 * half}h${-2 * half}Z`;
    const [a, b, c, d] = corners.map((corner) => corner * (half + gap / 2)) as [
      number,
      number,
      number,
      number,
    ];
    // The tip is cut off, to leave the arrow in the middle of the cell in view.
    const tip = half > 38 ? 0.2 : 0.45;
    return `M${x + tip * a} ${y + tip * b}L${x + a} ${y + b}L${x + c} ${y + d}L${x + tip * c} ${y + tip * d}Z`;
  };

  // Where a number takes the middle of the cell, the agent keeps to a corner.
  const aside = !isSplit && layer.format && cell >= 32 ? half * 0.62 : 0;
  const place = (state: number) => {
    if (board.cellOf(state) < 0) return null;
    const [x, y] = centre(state);
    const shift = board.kinds[board.cellOf(state)] === "T" && cell >= 32 ? half * 0.62 : aside;
    return [x + shift, y - shift] as const;
  };
  const radius = Math.max(
    4.5,
    Math.min(16, cell * (aside ? 0.13 : isSplit && cell * zoom.value >= 80 ? 0.11 : 0.22)),
  );
  const marks = editor ? null : marksOf(view);
  const stroke = Math.max(2, Math.min(4.5, cell / 18));
  return (
    <svg class="overlay" width={width} height={height} aria-hidden="true">
      <Axes board={board} layout={layout} />
      {scenery}
      <Prizes board={board} layout={layout} />
      {cell < 14 && <Landmarks board={board} layout={layout} />}
      {layer.dots?.map(([state = 0, action = 0], index) => {
        if (!isShown({ state, action })) return null;
        // Each dot has its own spot in its action's triangle, so that repeats can be counted.
        const [a, b, c, d] = CORNERS[board.turns[action] ?? -1] ?? [0, 0, 0, 0];
        const [along, out] = [0.08 + 0.84 * ((index * 0.618) % 1), half * 0.91];
        const [x, y] = centre(state);
        const place = { cx: x + (a + (c - a) * along) * out, cy: y + (b + (d - b) * along) * out };
        return (
          <circle
            key={`${place.cx} ${place.cy}`}
            class="sampled"
            r={Math.max(2, Math.min(4.5, cell / 16))}
            {...place}
          />
        );
      })}
      {editor && (
        <path
          class="stroke"
          data-brush={editor.brush.value}
          d={editor.stroke.value.map((state) => outline({ state, action: null })).join("")}
        />
      )}
      {pinned !== null && isShown({ state: pinned, action: null }) && (
        <path class="pinned" d={outline({ state: pinned, action: null })} />
      )}
      {selected !== null && (
        <path class="selected" d={outline({ state: selected, action: null })} />
      )}
      {(["source", "updated"] as const).map((role) => {
        const entry = (layer.only ?? role) === role ? (marks?.[role] ?? null) : null;
        return (
          isShown(entry) && (
            <g key={`${role} ${view.step}`}>
              <path class="mark halo" stroke-width={stroke + 2.5} d={outline(entry)} />
              <path class={`mark ${role}`} stroke-width={stroke} d={outline(entry)} />
            </g>
          )
        );
      })}
      {!editor && (
        <Workings
          view={view}
          fan={props.fan ?? marks?.fan}
          size={cell}
          spot={spot}
          isNumbered={Boolean(layer.format) && cell * zoom.value >= 32}
        />
      )}
      <Agent view={view} place={place}>
        {agent ?? <circle r={radius} style={{ strokeWidth: Math.max(1.5, radius / 5.5) }} />}
      </Agent>
      {marks?.change && layer.isEstimate && isShown(marks.updated) && (
        <Change
          at={changePlace(view, marks.updated, centre, half)}
          width={width}
          text={marks.change}
        />
      )}
    </svg>
  );
}

/** On the cell's upper edge, unless the agent has just gone that way or the world ends there. */
function changePlace(
  { latest: { move } }: View,
  { state }: Entry,
  centre: (state: number) => readonly [number, number],
  half: number,
) {
  const [x, y] = centre(state);
  const rise = move ? y - centre(move.next_state)[1] : 0;
  const distance = half > 50 ? half + 2 : half + 13;
  const isBelow = rise > 0 || (rise === 0 && y < distance);
  return [x, Math.max(0, y + (isBelow ? distance : -distance))] as const;
}
