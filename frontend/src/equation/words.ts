/** The latest move, and the reason for it, in words. */

import type { Move, Scene } from "../api/generated";
import { short } from "../format";
import type { View } from "../state/view";

export function moveText({ states, actions }: Scene, move: Move): string {
  const action = actions.length > 1 ? ` → ${actions[move.action]}` : "";
  return `${states[move.state]}${action} → ${states[move.next_state]}`;
}

function choiceText({ actions }: Scene, { action, draw, epsilon, ties }: Move): string {
  const name = actions[action];
  if (actions.length === 1) return "Chance alone moves the agent here.";
  if (draw === null || epsilon === null) return `The policy chose ${name}.`;
  // Add digits until the draw differs from ε and from 1, so that the comparison is true as written.
  const digits =
    [2, 3, 4, 5, 6].find((n) => ![short(epsilon, n), "1"].includes(short(draw, n))) ?? 9;
  const drew = `Drew ${short(draw, digits)} ${ties ? "≥" : "<"} ε = ${short(epsilon, digits)}`;
  if (!ties) return `${drew}, so it explored at random: ${name}.`;
  return `${drew}, so greedy: ${name}${ties > 1 ? `, one of ${ties} tied` : " was best"}.`;
}

export function reasonText({ scene, step, latest: { move, update } }: View): string {
  if (!move) return "No move has been made yet.";
  const choice = choiceText(scene, move);
  if (move.truncated) return `${choice} Time ran out.`;
  if (move.terminated) return `${choice} The episode is over.`;
  return update?.step === step ? choice : `${choice} It learns when the episode ends.`;
}
