const MOVES: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowRight: [0, 1],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
};

const within = (index: number, count: number) =>
  Math.max(0, Math.min(count - 1, Math.floor(index)));

/** The attributes that let a cell be chosen by pointer, touch or arrow keys, to read its values. */
export function selectable(
  { rows, columns }: { rows: number; columns: number },
  selected: number | null,
  select: (cell: number | null) => void,
) {
  const choose = (row: number, column: number) =>
    select(within(row, rows) * columns + within(column, columns));
  const point = ({ currentTarget, clientX, clientY }: PointerEvent) => {
    const { left, top, width, height } = (currentTarget as Element).getBoundingClientRect();
    choose(((clientY - top) / height) * rows, ((clientX - left) / width) * columns);
  };
  return {
    role: "application" as const,
    tabIndex: 0,
    "aria-label": "The world. The arrow keys choose a cell, and its values are read out.",
    onPointerMove: point,
    onPointerDown: point,
    onPointerLeave: ({ pointerType }: PointerEvent) => pointerType === "mouse" && select(null),
    onBlur: () => select(null),
    onKeyDown(event: KeyboardEvent) {
      const move = MOVES[event.key];
      if (event.key === "Escape") select(null);
      if (!move) return;
      event.preventDefault();
      if (selected === null) select(0);
      else choose(Math.floor(selected / columns) + move[0], (selected % columns) + move[1]);
    },
  };
}
