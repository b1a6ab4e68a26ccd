const MOVES: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowRight: [0, 1],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
};

const within = (index: number, count: number) =>
  Math.max(0, Math.min(count - 1, Math.floor(index)));

interface Handlers {
  select(cell: number | null): void;
  pin(cell: number): void;
  /** If there is one, it gets what would have been pinned. */
  painter?: { touch(cells: number[]): void; lift(): void };
}

/** For a diagram: the keyboard goes through the states in order, and the pointer by their shapes. */
export function selectableShapes(states: number, selected: number | null, handlers: Handlers) {
  const stateUnder = ({ target }: Event) => {
    const state = (target as Element).closest<SVGElement>("[data-state]")?.dataset.state;
    return state === undefined ? null : Number(state);
  };
  return {
    ...selectable({ rows: 1, columns: states }, selected, handlers),
    onPointerDown: undefined,
    onPointerMove: (event: Event) => handlers.select(stateUnder(event)),
    onClick: (event: Event) =>
      stateUnder(event) !== null && handlers.pin(stateUnder(event) as number),
  };
}

/** The cells on a straight line, so that a fast drag leaves no gaps. */
export function cellsBetween(from: number, to: number, columns: number): number[] {
  const [row, column] = [Math.floor(from / columns), from % columns];
  const [down, right] = [Math.floor(to / columns) - row, (to % columns) - column];
  const count = Math.max(Math.abs(down), Math.abs(right), 1);
  return Array.from(
    { length: count + 1 },
    (_, at) =>
      Math.round(row + (down * at) / count) * columns + Math.round(column + (right * at) / count),
  );
}

/** The attributes that let a cell be read, pinned or painted, by pointer, touch or keyboard. */
export function selectable(
  { rows, columns, margin = 0 }: { rows: number; columns: number; margin?: number },
  selected: number | null,
  { select, pin, painter }: Handlers,
) {
  const cellAt = (row: number, column: number) =>
    within(row, rows) * columns + within(column, columns);
  const under = ({ currentTarget, clientX, clientY }: MouseEvent) => {
    const { left, top, width, height } = (currentTarget as Element).getBoundingClientRect();
    return cellAt(
      ((clientY - top) / height) * rows,
      ((clientX - left - margin) / (width - 2 * margin)) * columns,
    );
  };
  const isDragged = ({ currentTarget, pointerId }: PointerEvent) =>
    (currentTarget as Element).hasPointerCapture(pointerId);
  return {
    role: "application" as const,
    tabIndex: 0,
    "aria-label": `The world. The arrow keys choose a state, and Enter ${painter ? "paints" : "inspects"} it.`,
    onPointerDown(event: PointerEvent) {
      select(under(event));
      if (!painter || event.button) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      painter.touch([under(event)]);
    },
    onPointerMove(event: PointerEvent) {
      const cell = under(event);
      if (isDragged(event)) painter?.touch(cellsBetween(selected ?? cell, cell, columns));
      select(cell);
    },
    onLostPointerCapture: () => painter?.lift(),
    onClick: (event: MouseEvent) => painter || pin(under(event)),
    onPointerLeave: ({ pointerType }: PointerEvent) => pointerType === "mouse" && select(null),
    onBlur: () => select(null),
    onKeyDown(event: KeyboardEvent) {
      const move = MOVES[event.key];
      if (event.key === "Escape") select(null);
      if (event.key === "Enter" && selected !== null) {
        painter?.touch([selected]);
        return painter ? painter.lift() : pin(selected);
      }
      if (!move) return;
      event.preventDefault();
      if (selected === null) select(0);
      else select(cellAt(Math.floor(selected / columns) + move[0], (selected % columns) + move[1]));
    },
  };
}
