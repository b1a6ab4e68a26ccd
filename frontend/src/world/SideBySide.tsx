import type { ComponentChildren } from "preact";
import type { Scene } from "../api/generated";
import { presents } from "../state/display";
import type { Size } from "../useSize";
import type { Layer } from "./layers";

const CAPTION = 26;

interface Props {
  /** By caption. */
  layers: Record<string, Layer>;
  picture: Scene["picture"];
  room: Size;
  draw(layer: Layer, room: Size): ComponentChildren;
}

/** One world twice. A wide one goes above its twin rather than beside it. */
export function SideBySide({ layers, picture, room, draw }: Props) {
  const aspect =
    picture.kind === "grid"
      ? picture.rows.length / (picture.rows[0]?.length ?? 1)
      : picture.kind === "taxi"
        ? 1
        : picture.kind === "graph"
          ? 1.2
          : 0;
  const isWide = aspect < 0.55 || room.height > 1.25 * room.width;
  const width = isWide ? room.width : room.width / 2 - 4;
  // A graph is short of height on a slide, and has an empty corner for its caption.
  const isCornered = picture.kind === "graph" && !isWide && presents.value;
  const height = isWide
    ? room.height / 2 - CAPTION
    : Math.min(room.height - (isCornered ? 0 : CAPTION), width * aspect + 14);
  return (
    <div class={isWide ? "pair stacked" : "pair"} data-cornered={isCornered}>
      {Object.entries(layers).map(([caption, layer]) => (
        <figure key={caption}>
          <figcaption>{caption}</figcaption>
          <div class="room" style={{ width: `${width}px`, height: `${height}px` }}>
            {draw(layer, { width, height })}
          </div>
        </figure>
      ))}
    </div>
  );
}
