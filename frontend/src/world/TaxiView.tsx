import { useContext, useMemo, useRef, useState } from "preact/hooks";
import type { TaxiPicture, Truth } from "../api/generated";
import { isRacing } from "../state/view";
import type { Size } from "../useSize";
import { ActionBars } from "./ActionBars";
import { BoardView, type WorldProps } from "./BoardView";
import {
  type Board,
  centreOf,
  type Errand,
  errandOf,
  type Layout,
  layOut,
  taxiBoard,
} from "./board";
import { hasActionValues } from "./layers";
import { focusState } from "./marks";
import { FilmedMove } from "./moving";

const STAND_COLOURS: Record<string, string> = {
  R: "#c62828",
  G: "#1b7a43",
  Y: "#9a6b00",
  B: "#1f5fbf",
};
const PANEL = { width: 216, height: 250 };

const Person = ({ size }: { size: number }) => (
  <path
    class="person"
    transform={`scale(${size / 20})`}
    d="M0-10a4 4 0 1 1 0 8a4 4 0 1 1 0-8M-7 9v-3a6 6 0 0 1 6-6h2a6 6 0 0 1 6 6v3z"
  />
);

const Flag = ({ size }: { size: number }) => (
  <path class="person" transform={`scale(${size / 20})`} d="M-6 10v-20h14l-3.5 5l3.5 5h-11v10z" />
);

const Cab = ({ size, carries }: { size: number; carries: boolean }) => (
  <g transform={`scale(${size / 40})`}>
    <path class="cab" d="M-19 8v-8l7-2l5-10h14l5 10l7 2v8z" />
    <path
      class="pane"
      d={carries ? "M0-9a3.5 3.5 0 1 1 0 7a3.5 3.5 0 1 1 0-7" : "M-5-9h10l3 6h-16z"}
    />
    <path
      class="wheels"
      d="M-10 4a4.5 4.5 0 1 1 0 9a4.5 4.5 0 1 1 0-9M10 4a4.5 4.5 0 1 1 0 9a4.5 4.5 0 1 1 0-9"
    />
  </g>
);

interface SceneryProps {
  picture: TaxiPicture;
  board: Board;
  layout: Layout;
  errand: Errand;
}

function Scenery({ picture, board, layout, errand }: SceneryProps) {
  const [half, badge] = [layout.cell / 2, Math.max(15, layout.cell * 0.24)];
  const inset = half - badge / 2 - 2;
  return (
    <>
      {picture.fences.map((cell) => {
        const [x, y] = centreOf(board, layout, cell);
        return <path key={cell} class="fence" d={`M${x + half} ${y - half + 1}v${2 * half - 2}`} />;
      })}
      {Object.entries(picture.stands).map(([letter, cell], stand) => (
        <g key={letter} transform={`translate(${centreOf(board, layout, cell)})`}>
          <g class="stand" transform={`translate(${-inset} ${-inset})`}>
            <circle r={badge / 2} fill={STAND_COLOURS[letter]} />
            <text y={badge * 0.24} font-size={badge * 0.66}>
              {letter}
            </text>
          </g>
          <g transform={`translate(${inset} ${inset})`}>
            {errand.passenger === stand && <Person size={badge} />}
          </g>
          <g transform={`translate(${-inset} ${inset})`}>
            {errand.destination === stand && <Flag size={badge} />}
          </g>
        </g>
      ))}
    </>
  );
}

export function TaxiView(props: WorldProps & { picture: TaxiPicture; truth: Truth; room: Size }) {
  const { view, picture, truth, room, selected, isBare } = props;
  const letters = Object.keys(picture.stands);
  const [pinned, setPinned] = useState<Partial<Errand>>({});
  // Following every errand at speed would be a flicker, so the last one is held.
  const followed = useRef<Errand | null>(null);
  const filmed = useContext(FilmedMove);
  if (filmed) followed.current = errandOf(picture, filmed.state);
  else if (!followed.current || !isRacing(view))
    followed.current = errandOf(picture, focusState(view));
  const { passenger = followed.current.passenger, destination = followed.current.destination } =
    pinned;
  const errand = { passenger, destination };
  const board = useMemo(
    () => taxiBoard(view.scene, picture, errand),
    [view.scene, passenger, destination],
  );

  const beside = layOut(board, { ...room, width: room.width - PANEL.width });
  const above = layOut(board, { ...room, height: room.height - PANEL.height });
  const layout = isBare ? layOut(board, room) : beside.cell >= above.cell ? beside : above;
  const now = errandOf(picture, (filmed ?? view.latest.move)?.next_state ?? view.latest.state);
  const state = board.stateAt(
    board.cellOf(selected ?? props.pinned ?? filmed?.state ?? focusState(view)),
  );

  const picker = (part: keyof Errand, label: string, Glyph: typeof Flag, places: string[]) => (
    <label>
      <svg viewBox="-11 -11 22 22" aria-hidden="true">
        <Glyph size={20} />
      </svg>
      <span>{label}</span>
      <select
        value={pinned[part] ?? ""}
        onChange={({ currentTarget: { value } }) =>
          setPinned({ ...pinned, [part]: value ? Number(value) : undefined })
        }
      >
        <option value="">{places[followed.current?.[part] ?? 0]} (now)</option>
        {places.map((place, index) => (
          <option key={place} value={index}>
            {place}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <div class={layout === beside ? "stack sideways" : "stack"}>
      <BoardView
        {...props}
        board={board}
        layout={layout}
        scenery={<Scenery {...{ picture, board, layout, errand }} />}
        agent={<Cab size={layout.cell * 0.42} carries={now.passenger === letters.length} />}
      />
      <div class="errand" hidden={isBare}>
        {picker("passenger", "rider", Person, [...letters, "aboard"])}
        {picker("destination", "goal", Flag, letters)}
        {hasActionValues(view) && <ActionBars view={view} truth={truth} state={state} />}
      </div>
    </div>
  );
}
