import { useMemo } from "preact/hooks";
import type { TablesPicture, Truth } from "../api/generated";
import type { Size } from "../useSize";
import { ActionBars } from "./ActionBars";
import { BoardView, type WorldProps } from "./BoardView";
import { layOut, MARGIN, tableBoard } from "./board";
import { hasActionValues } from "./layers";
import { focusState } from "./marks";

const CAPTION = 22;
const GAP = 8;
const MOST_BARS = 4;

/** States in tables, side by side and at one scale. */
export function TablesView(
  props: WorldProps & { picture: TablesPicture; truth: Truth; room: Size },
) {
  const { view, picture, truth, room, selected, pinned, isBare } = props;
  const boards = useMemo(
    () => picture.tables.map((table) => tableBoard(view.scene, table)),
    [view.scene],
  );
  const share = { width: room.width / boards.length - GAP, height: room.height - CAPTION };
  const cell = Math.min(...boards.map((board) => layOut(board, share).cell));
  const { actions } = view.scene;
  // The bars go under a table that is shorter than the others.
  const spare = (Math.max(...boards.map(({ rows }) => rows)) - (boards[0]?.rows ?? 0)) * cell;
  const hasBars =
    !isBare &&
    hasActionValues(view) &&
    actions.length <= MOST_BARS &&
    spare > 25 * actions.length + 30;
  return (
    <div class="tables">
      {boards.map((board, index) => {
        const size = { width: cell * board.columns + MARGIN, height: cell * board.rows + MARGIN };
        return (
          <figure key={index} class="stack" style={{ width: `${size.width}px` }}>
            <figcaption>{picture.tables[index]?.title}</figcaption>
            <BoardView {...props} board={board} layout={layOut(board, size)} />
            {index === 0 && hasBars && (
              <>
                <small>{picture.axes}</small>
                <ActionBars
                  view={view}
                  truth={truth}
                  state={selected ?? pinned ?? focusState(view)}
                />
              </>
            )}
          </figure>
        );
      })}
    </div>
  );
}
