/** Which values the latest update changed and read, so that they can match the equation. */

import { termsOf } from "../equation/terms";
import { isRacing, type View } from "../state/view";
import { hasActionValues } from "./layers";

export interface Entry {
  state: number;
  /** Null stands for the whole state. */
  action: number | null;
}

export interface Marks {
  updated: Entry;
  source: Entry | null;
  change: string;
}

function sourceAction({ values, latest: { move, update } }: View): number | null {
  if (!move || !update) return null;
  if (update.next_action !== null) return update.next_action;
  // If the agent stayed put, the target saw the row as it was before this update.
  const stayed = move.next_state === update.state;
  const row = (values.q?.[move.next_state] ?? []).map((value, action) =>
    stayed && action === update.column ? update.old : value,
  );
  const read = Math.fround(update.next_value ?? Number.NaN);
  const matches = row.flatMap((value, action) =>
    Math.fround(value ?? 0) === read ? [action] : [],
  );
  return matches.length === 1 ? (matches[0] as number) : null;
}

export function marksOf(view: View): Marks | null {
  const { move, update } = view.latest;
  if (!move || update?.step !== view.step || isRacing(view)) return null;
  const byAction = hasActionValues(view);
  const bootstraps = update.next_value !== null;
  const action = byAction && !move.terminated ? sourceAction(view) : null;
  const terms = termsOf(update, move, view.scene.gamma);
  return {
    updated: { state: update.state, action: byAction ? update.column : null },
    source: bootstraps ? { state: move.next_state, action } : null,
    change: `${terms.old} → ${terms.new}`,
  };
}

/** The state whose values are spelt out when none is selected: where the latest move began. */
export const focusState = ({ latest }: View) => latest.move?.state ?? latest.state;
