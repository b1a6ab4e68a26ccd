import { useMemo } from "preact/hooks";
import type { Moves } from "../api/generated";
import { useLatest } from "../api/useLatest";
import { isPlaying, isRacing, type View } from "../state/view";
import { hasActionValues } from "../world/layers";
import type { Inspection } from "./useInspection";
import { type Hop, oneStepTarget, type Visit, visitsTo } from "./visits";

/** What the model says of a state, beside what the agent has met there. */
export interface Draws {
  gamma: number;
  /** Each state that can follow, with its chance and its mean reward. */
  successors: (Hop & { chance: number })[];
  /** Of the one-step target, under the values on show. */
  expectation: number;
  visits: Visit[];
  /** Whether the server has yet to say, so that having no visits means nothing. */
  isWaiting: boolean;
}

export const WAITING = "loading…";

function successorsOf(view: View, { history, outcomes }: Inspection): Draws["successors"] {
  const chances = hasActionValues(view) ? null : history?.policies?.behaviour;
  const merged = new Map<number, Draws["successors"][number]>();
  for (const outcome of chances ? (history?.outcomes ?? []) : outcomes) {
    const { next_state: to, terminated } = outcome;
    const added = outcome.probability * (chances?.[outcome.action] ?? 1);
    const { chance = 0, reward = 0 } = merged.get(to) ?? {};
    const mean = (chance * reward + added * outcome.reward) / (chance + added);
    if (added) merged.set(to, { to, terminated, chance: chance + added, reward: mean });
  }
  return [...merged.values()];
}

export function useDraws(view: View, inspection: Inspection): Draws {
  const route = `runs/${view.run}/moves`;
  const path = `${route}?to=${view.step}`;
  const latest = useLatest<Moves>(path, null, isRacing(view) ? 300 : 30);
  const moves = latest?.path.startsWith(route) ? latest.reply : null;
  const gamma = Number(view.scene.settings.gamma);
  const [state, action] = [inspection.state, hasActionValues(view) ? inspection.action : null];
  // A class that is guessing must not read the answer here.
  const step = view.step - Number(Boolean(view.veil));
  const visits = useMemo(
    () => (moves ? visitsTo(moves, step, gamma, state, action) : []),
    [moves, step, gamma, state, action],
  );
  const successors = successorsOf(view, inspection);
  const expectation = successors.reduce(
    (sum, next) => sum + next.chance * oneStepTarget(next, gamma, view.values.v),
    0,
  );
  // Single steps and a playing run are always a little ahead, and must not make the words flicker.
  const lag = moves ? Math.abs(view.step - (moves.first + moves.state.length - 1)) : 0;
  const hasJumped = latest?.path !== path && lag > 1 && !isPlaying(view.status);
  const isWaiting = !moves || !inspection.history || (hasJumped && !visits.length);
  return { gamma, successors, expectation, visits, isWaiting };
}
