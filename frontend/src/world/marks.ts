/** Which values the latest update changed and read, so that they can match the equation. */

import type { Backup, Outcome, Update } from "../api/generated";
import { offers } from "../embed/options";
import { changeText } from "../equation/terms";
import { featuredAction } from "../equation/words";
import { isOver, isRacing, type View } from "../state/view";
import { hasActionValues } from "./layers";

export interface Entry {
  state: number;
  /** Null stands for the whole state. */
  action: number | null;
}

/** The arrows of a backup: each state that one leads to, with its chance. */
export interface Fan {
  from: number;
  to: Map<number, number>;
  /** Null where the arrows mix a policy's actions. */
  action: number | null;
}

export function fanOf(from: number, outcomes: Outcome[], chances?: number[]): Fan {
  const to = new Map<number, number>();
  for (const { action, next_state, probability } of outcomes) {
    const chance = probability * (chances?.[action] ?? 1);
    if (chance) to.set(next_state, (to.get(next_state) ?? 0) + chance);
  }
  return { from, to, action: chances ? null : (outcomes[0]?.action ?? null) };
}

function backupFan(backup: Backup): Fan {
  const { state, outcomes, chances } = backup;
  if (backup.kind === "evaluate") return fanOf(state, outcomes, chances);
  return fanOf(
    state,
    outcomes.filter(({ action }) => action === featuredAction(backup)),
  );
}

export interface Marks {
  updated: Entry;
  source: Entry | null;
  fan?: Fan;
  /** "old → new". Among a backup's arrows there is no room for it. */
  change?: string;
}

function sourceAction({ values, network, veil }: View, update: Update): number | null {
  if (update.next_action !== null) return update.next_action;
  // If the agent stayed put, the target saw the row as it was before this update.
  const stayed = !network && !veil && update.next_state === update.state;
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
  const { update, backup } = view.latest;
  // With no equation to match, a finished run's last update only hides its result.
  if (isRacing(view) || (isOver(view.status) && !offers("equation"))) return null;
  if (backup) {
    const improves = backup.kind === "improve";
    return {
      updated: { state: backup.state, action: null },
      source: null,
      fan: improves && view.veil ? undefined : backupFan(backup),
    };
  }
  // A network may train only every few steps, and its last minibatch stays on show.
  if (!update || (update.step !== view.step && !view.network)) return null;
  const byAction = hasActionValues(view);
  const action = byAction ? sourceAction(view, update) : null;
  return {
    updated: { state: update.state, action: byAction ? update.column : null },
    source: update.next_value === null ? null : { state: update.next_state, action },
    change:
      offers("equation") || Math.abs(Number(update.new) - Number(update.old)) > 1e-9
        ? changeText(view)
        : undefined,
  };
}

/** The state whose values are spelt out when none is selected: where the latest move began. */
export const focusState = ({ latest }: View) => latest.move?.state ?? latest.state;

export const roleOf = (marks: Marks | null, state: number, action?: number) =>
  (["updated", "source"] as const).find(
    (role) =>
      marks?.[role]?.state === state && (action === undefined || marks[role]?.action === action),
  );
