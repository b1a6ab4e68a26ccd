/** What followed each of the agent's visits to one state. */

import type { Moves } from "../api/generated";

export interface Hop {
  reward: number;
  to: number;
  terminated: boolean;
}

export interface Visit {
  episode: number;
  first: Hop;
  /** The discounted return. Null unless its episode has reached a terminal. */
  return: number | null;
  /** Whether its episode is still going on, and was not cut off. */
  isOpen: boolean;
  /** Its moves, to the end of the episode or the step on show. */
  hops(): Hop[];
}

/** Those up to `step`, oldest first. A null `action` is any. */
export function visitsTo(
  moves: Moves,
  step: number,
  gamma: number,
  state: number,
  action: number | null,
): Visit[] {
  const count = Math.min(moves.state.length, step - moves.first + 1);
  const hop = (at: number): Hop => ({
    reward: moves.reward[at] ?? 0,
    to: moves.next_state[at] ?? 0,
    terminated: Boolean(moves.terminated[at]),
  });
  const visits: Visit[] = [];
  for (let at = count - 1, end = count, total = 0; at >= 0; at--) {
    if (moves.episode[at] !== moves.episode[end - 1]) [end, total] = [at + 1, 0];
    total = hop(at).reward + gamma * total;
    if (moves.state[at] !== state || (action !== null && moves.action[at] !== action)) continue;
    const [length, hasEnded] = [end - at, hop(end - 1).terminated];
    visits.push({
      episode: moves.episode[at] ?? 0,
      first: hop(at),
      return: hasEnded ? total : null,
      isOpen: !hasEnded && end === count,
      hops: () => Array.from({ length }, (_, ahead) => hop(at + ahead)),
    });
  }
  return visits.reverse();
}

/** R + γV(S′). */
export const oneStepTarget = (hop: Hop, gamma: number, v: (number | null)[]) =>
  hop.reward + (hop.terminated ? 0 : gamma * (v[hop.to] ?? 0));
