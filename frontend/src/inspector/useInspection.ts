import type { History, Outcome } from "../api/generated";
import { useLatest } from "../api/useLatest";
import type { Tools } from "../state/tools";
import { actionsIn, isRacing, type View } from "../state/view";
import { hasActionValues } from "../world/layers";
import { type Fan, fanOf } from "../world/marks";

export interface Inspection {
  state: number;
  /** The one whose backup is shown. */
  action: number;
  history: History | null;
  /** Where that action leads. */
  outcomes: Outcome[];
  fan: Fan;
}

/** The past and the backup of the pinned state. */
export function useInspection(view: View, pinned: Tools["pinned"]["value"]): Inspection | null {
  const { scene, progress } = view;
  const isThere = pinned !== null && pinned.state < scene.states.length;
  const path = isThere ? `runs/${view.run}/states/${pinned.state}` : null;
  const phase = scene.changes.filter(({ step }) => step <= view.step).at(-1);
  const version = `${progress.reached} ${phase?.step} ${phase?.label}`;
  const latest = useLatest<History>(path, version, isRacing(view) ? 800 : 150);
  if (!isThere) return null;
  const { state } = pinned;
  const history = latest?.path === path ? latest.reply : null;
  const favoured = (hasActionValues(view) ? view.greedy : scene.truths[0]?.greedy)?.[state];
  const action = pinned.action ?? actionsIn(favoured)[0] ?? 0;
  const outcomes = history?.outcomes.filter((each) => each.action === action) ?? [];
  return { state, action, history, outcomes, fan: fanOf(state, outcomes) };
}
