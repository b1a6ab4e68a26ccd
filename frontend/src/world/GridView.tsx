import { useMemo } from "preact/hooks";
import type { GridPicture, Truth } from "../api/generated";
import type { Size } from "../useSize";
import { ActionBars } from "./ActionBars";
import { BoardView, type WorldProps } from "./BoardView";
import { gridBoard, layOut } from "./board";
import { hasActionValues } from "./layers";
import { focusState } from "./marks";

const BARS_HEIGHT = 150;

const boxesPath = (boxes: number[][][], { width, height }: Size) =>
  boxes
    .map(
      ([[top = 0, bottom = 0] = [], [left = 0, right = 0] = []]) =>
        `M${left * width} ${top * height}H${right * width}V${bottom * height}H${left * width}Z`,
    )
    .join("");

export function GridView(props: WorldProps & { picture: GridPicture; truth: Truth; room: Size }) {
  const { view, picture, truth, room, selected, pinned } = props;
  const board = useMemo(() => gridBoard(view.scene, picture), [view.scene, picture]);
  // A wide grid leaves room below it, and its cells are too small for four numbers.
  const above = layOut(board, { ...room, height: room.height - BARS_HEIGHT });
  const full = layOut(board, room);
  const hasBars =
    !props.isBare && hasActionValues(view) && full.cell < 80 && above.cell >= 0.85 * full.cell;
  const layout = hasBars ? above : full;
  return (
    <div class="stack">
      <BoardView
        {...props}
        board={board}
        layout={layout}
        scenery={<path class="tile updated" d={boxesPath(props.layer.boxes ?? [], layout)} />}
      />
      {hasBars && (
        <ActionBars view={view} truth={truth} state={selected ?? pinned ?? focusState(view)} />
      )}
    </div>
  );
}
