import type { Truth } from "../api/generated";
import { short, signed, whole } from "../format";
import { sum } from "../numbers";
import { plans, type View } from "../state/view";
import { hasActionValues, isLearned, knowsAll } from "./layers";

/** What a state is, if the agent never acts in it. */
export function fixtureText({ scene: { picture } }: View, state: number): string | null {
  const kind = picture.kind === "grid" ? picture.rows.join("")[state] : "";
  const payout = "payouts" in picture ? picture.payouts[state] : undefined;
  if (kind === "#") return "wall";
  if (kind === "C") return `cliff. A fall pays ${short(payout ?? 0)} and leads to the start.`;
  if (payout !== undefined) {
    return `terminal, worth 0. Entering it adds ${signed(short(payout))}, once.`;
  }
  return picture.kind === "graph" && picture.terminals.includes(state)
    ? "terminal, worth 0."
    : null;
}

/** All that is known of one state, in words, for hovering and for screen readers. */
export function readout(view: View, truth: Truth, state: number): string {
  const { scene, values, visits } = view;
  const [name, fixture] = [scene.states[state], fixtureText(view, state)];
  if (fixture) return `${name}: ${fixture}`;
  const counts = visits[state] ?? [];
  const total = sum(counts);
  const learned = (value: number | null | undefined, count?: number) =>
    isLearned(view, count, value) && value != null ? short(value) : "unvisited";
  const estimates =
    hasActionValues(view) && !plans(view)
      ? scene.actions.flatMap((action, a) => {
          const q = values.q?.[state]?.[a];
          return q == null ? [] : [`${action} ${learned(q, counts[a])}`];
        })
      : [`V ${learned(values.v[state], total)}`];
  const exact = truth.v[state];
  const exactText = `${truth.symbol} ${exact == null ? "not finite" : short(exact)}`;
  return `${name}: ${[...(total || knowsAll(view) || view.linear ? estimates : []), exactText, `${whole(total)} ${view.network ? "in the buffer" : "updates"}`].join(" · ")}`;
}
