import { roundUp } from "../format";
import type { View } from "../state/view";
import type { Shown } from "./layers";

export interface Scale {
  palette: "value" | "error" | "count";
  low: number;
  high: number;
  /** Whether nothing on it can be below 0. */
  isOneSided?: boolean;
}

export const withNeighbours = (view: View) => [view, ...(view.beside ?? [])];

/** Fixed by the truth, so that a colour means the same throughout a run. */
function boundsOf({ scene, values }: View): Shown[] {
  const { picture, truths } = scene;
  const bounds = truths.flatMap(({ scale }) => scale);
  if ("payouts" in picture) {
    const cells = picture.kind === "grid" ? picture.rows.join("") : "";
    for (const [state, payout] of Object.entries(picture.payouts)) {
      if (cells[Number(state)] !== "C") bounds.push(payout);
    }
  }
  const isTruthless = truths.every(({ scale }) => scale.every((bound) => bound === 0));
  // A planner's values are not noisy, and a poor first policy's lie far outside the optimal ones.
  const follows = isTruthless || scene.unit === "sweep";
  return follows ? [...bounds, ...values.v] : bounds;
}

export function valueScale(view: View): Scale {
  let [least, greatest] = [0, 0];
  for (const value of withNeighbours(view).flatMap(boundsOf)) {
    least = Math.min(least, value ?? 0);
    greatest = Math.max(greatest, value ?? 0);
  }
  const limit = roundUp(Math.max(-least, greatest)) || 1;
  return { palette: "value", low: least < 0 ? -limit : 0, high: greatest || !least ? limit : 0 };
}

export function sharingScale(shared: Shown[]): Scale {
  const isOneSided = !shared.some((share) => Number(share) < 0);
  return { palette: "value", low: isOneSided ? 0 : -1, high: 1, isOneSided };
}
