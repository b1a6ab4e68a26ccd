/** Which values the latest update changed and read, so that they can match the equation. */

import type { Update } from "../api/generated";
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

function sourceAction({ values, network }: View, update: Update): number | null {
  if (update.next_action !== null) return update.next_action;
  // If the agent stayed put, the target saw the row as it was before this update.
  const stayed = !network && update.next_state === update.state;
  const row = ((network?.target_q ?? values.q)?.[update.next_state] ?? []).map((value, action) =>
    stayed && action === update.column ? update.old : value,
  );
  const read = Math.fround(update.next_value ?? Number.NaN);
  const matches = row.flatMap((value, action) =>
    Math.fround(value ?? 0) === read ? [action] : [],
  );
  return matches.length === 1 ? (matches[0] as number) : null;
}

export function marksOf(view: View): Marks | null {
  const { update } = view.latest;
  // A network may train only every few steps, and its last minibatch stays on show.
  if (!update || (update.step !== view.step && !view.network) || isRacing(view)) return null;
  const byAction = hasActionValues(view);
  const action = byAction ? sourceAction(view, update) : null;
  const terms = termsOf(update, view.scene.gamma);
  return {
    updated: { state: update.state, action: byAction ? update.column : null },
    source: update.next_value === null ? null : { state: update.next_state, action },
    change: `${terms.old} → ${terms.new}`,
  };
}

/** The state whose values are spelt out when none is selected: where the latest move began. */
export const focusState = ({ latest }: View) => latest.move?.state ?? latest.state;
