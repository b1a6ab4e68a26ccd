import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Editor } from "../editor/editor";
import { sharpness } from "../state/display";
import { dark, fontsLoaded, ink } from "../state/theme";
import type { View } from "../state/view";
import { type Board, type Layout, MARGIN } from "./board";
import { colourer, payoutColourer } from "./colours";
import type { Layer } from "./layers";
import type { Fan } from "./marks";
import { Overlay } from "./Overlay";
import { paintBoard } from "./paint";
import { selectable } from "./selectable";

export interface WorldProps {
  view: View;
  layer: Layer;
  selected: number | null;
  /** The board alone, for when two stand side by side. */
  isBare?: boolean;
  pinned: number | null;
  /** The backup of the pinned state. */
  fan?: Fan;
  onSelect(state: number | null): void;
  onPin(state: number): void;
  /** While it is there, the pointer paints. */
  editor?: Editor;
}

interface Props extends WorldProps {
  board: Board;
  layout: Layout;
  scenery?: ComponentChildren;
  agent?: ComponentChildren;
}

export function BoardView({ onSelect, onPin, ...props }: Props) {
  const { board, layout, layer, selected } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const isDark = dark.value;
  const inks = useMemo(() => {
    const names = ["card", "wall", "hatch", "text", "cliff", "muted"] as const;
    return Object.fromEntries(names.map((name) => [name, ink(name)])) as Record<
      (typeof names)[number],
      string
    >;
  }, [isDark]);
  useLayoutEffect(() => {
    const colour = colourer(layer.scale, isDark);
    const payoutColour = payoutColourer(layer.scale, isDark);
    paintBoard(canvas.current as HTMLCanvasElement, {
      board,
      layout,
      layer,
      colour,
      payoutColour,
      inks,
    });
  }, [board, layout.cell, layer, inks, fontsLoaded.value, sharpness.value]);

  const [width, height] = [`${layout.width}px`, `${layout.height}px`];
  const margin = `0 0 ${board.wind.length ? 2 * MARGIN : MARGIN}px ${MARGIN}px`;
  const cell = selected === null || board.cellOf(selected) < 0 ? null : board.cellOf(selected);
  const handlers = {
    select: (to: number | null) => onSelect(to === null ? null : board.stateAt(to)),
    pin: (to: number) => onPin(board.stateAt(to)),
    painter: props.editor,
  };
  return (
    <div
      class="board"
      style={{ width, height, margin }}
      data-paints={Boolean(props.editor)}
      {...selectable(board, cell, handlers)}
    >
      <canvas ref={canvas} style={{ width, height }} />
      <Overlay {...props} selected={cell === null ? null : board.stateAt(cell)} />
    </div>
  );
}
