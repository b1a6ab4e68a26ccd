import type { Truth } from "../api/generated";
import { short, signed, whole } from "../format";
import type { View } from "../state/view";
import { hasActionValues } from "./layers";

/** All that is known of one state, in words, for hovering and for screen readers. */
export function readout(view: View, truth: Truth, state: number): string {
  const { scene, values, visits } = view;
  const { picture } = scene;
  const name = scene.states[state];
  const kind = picture.kind === "grid" ? picture.rows.join("")[state] : "";
  const payout = "payouts" in picture ? picture.payouts[state] : undefined;
  if (kind === "#") return `${name}: wall`;
  if (kind === "C")
    return `${name}: cliff. A fall pays ${short(payout ?? 0)} and leads to the start.`;
  if (payout !== undefined) {
    return `${name}: terminal, worth 0. Entering it adds ${signed(short(payout))}, once.`;
  }
  const counts = visits[state] ?? [];
  const total = counts.reduce((sum, count) => sum + count, 0);
  const learned = (value: number | null | undefined, count?: number) =>
    (count || view.network) && value != null ? short(value) : "unvisited";
  const estimates = hasActionValues(view)
    ? scene.actions.map((action, a) => `${action} ${learned(values.q?.[state]?.[a], counts[a])}`)
    : [`V ${learned(values.v[state], total)}`];
  const exact = truth.v[state];
  const exactText = `${truth.symbol} ${exact == null ? "not finite" : short(exact)}`;
  return `${name}: ${[...(total || view.network ? estimates : []), exactText, `${whole(total)} ${view.network ? "in the buffer" : "updates"}`].join(" · ")}`;
}
