import { compact, signed } from "../format";
import { dark } from "../state/theme";
import { colourer } from "./colours";
import type { Layer } from "./layers";

export function Legend({ layer: { scale } }: { layer: Pick<Layer, "scale"> }) {
  const { palette } = scale;
  // Estimates can take a sign that no true value has, so both signs are always explained.
  const high = Math.max(-scale.low, scale.high);
  const low = palette === "count" || scale.isOneSided ? scale.low : -high;
  const colour = colourer(scale, dark.value);
  const at = (share: number) => (palette === "count" ? high ** share : low + share * (high - low));
  const stops = [0, 1, 2, 3, 4, 5, 6, 7, 8].map((stop) => colour(at(stop / 8)).css);
  return (
    <span class="legend">
      {compact(low)}
      <i style={{ background: `linear-gradient(to right, ${stops})` }} />
      {low < 0 ? signed(compact(high)) : compact(high)}
    </span>
  );
}
