import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { short, whole } from "../format";
import { sharpness } from "../state/display";
import { dark, fontsLoaded } from "../state/theme";
import { useSize } from "../useSize";
import { createPlot, type Drawing, type Line } from "./plot";

interface Props {
  title: string;
  drawing: Drawing;
  /** Called with the place along the axis that was clicked. */
  onPick(x: number): void;
  children?: ComponentChildren;
}

export function Chart({ title, drawing, onPick, children }: Props) {
  const [ref, size] = useSize();
  const plot = useRef<ReturnType<typeof createPlot> | null>(null);
  const [hovered, setHovered] = useState<number | null>(null);
  const pick = useRef(onPick);
  pick.current = onPick;
  const colours = drawing.lines.map(({ colour }) => colour).join();
  const look = [
    size,
    dark.value,
    drawing.marks.length,
    drawing.unit,
    drawing.isLog,
    colours,
    sharpness.value,
    fontsLoaded.value,
  ];
  useLayoutEffect(() => {
    plot.current = null;
    if (!size.width) return;
    const parent = ref.current as HTMLElement;
    plot.current = createPlot(parent, size, drawing, setHovered, (x) => pick.current(x));
    return plot.current.destroy;
  }, look);
  useLayoutEffect(() => plot.current?.draw(drawing), [drawing, ...look]);

  const { x, y } = drawing.lines[0] as Line;
  const at = hovered === null ? -1 : x.findIndex((place) => place >= hovered);
  const [pointed, last] = [y[at], y[x.findLastIndex((place) => place <= (drawing.now ?? place))]];
  return (
    <figure>
      <figcaption>
        <h2>{title}</h2>
        <span class="keys">{children}</span>
      </figcaption>
      <div
        class="plot"
        ref={ref}
        role="img"
        aria-label={last == null ? `${title}: no value yet` : `${title}: latest ${short(last)}`}
      />
      {pointed != null && (
        <output>
          {drawing.unit} {whole(Math.round(x[at] ?? 0))}: <b>{short(pointed)}</b>
        </output>
      )}
    </figure>
  );
}
