/** The latest move, and the reason for it, in words. */

import type { GridPicture, Move, Scene } from "../api/generated";
import { short } from "../format";
import type { View } from "../state/view";

type Transition = Pick<Move, "state" | "action" | "reward" | "next_state">;

const OFFSETS: Record<string, [number, number]> = {
  up: [-1, 0],
  right: [0, 1],
  down: [1, 0],
  left: [0, -1],
};

/** Why a move on a grid did not land where it was aimed. */
function surprise({ rows, payouts, wind }: GridPicture, name: string, move: Transition): string {
  const width = rows[0]?.length ?? 1;
  const [down, right] = OFFSETS[name] ?? [0, 0];
  const [row, column] = [Math.floor(move.state / width) + down, (move.state % width) + right];
  const cells = rows.join("");
  const paysLikeCliff = Object.entries(payouts).some(
    ([cell, pays]) => cells[Number(cell)] === "C" && pays === move.reward,
  );
  if (cells[move.next_state] === "S" && paysLikeCliff) return ", after a fall";
  const aimed = (rows[row]?.[column] ?? "#") === "#" ? move.state : row * width + column;
  if (move.next_state === aimed) return "";
  return wind[move.state % width] ? ", blown by the wind" : ", by a slip";
}

export function moveText({ picture, states, actions }: Scene, move: Transition): string {
  const name = actions[move.action] ?? "";
  if (picture.kind === "simulated") return `action: ${name}`;
  const route = [
    states[move.state],
    ...(actions.length > 1 ? [name] : []),
    states[move.next_state],
  ];
  return route.join(" → ") + (picture.kind === "grid" ? surprise(picture, name, move) : "");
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

export function reasonText({ scene, step, network, latest: { move, update } }: View): string {
  if (!move) return "No move has been made yet.";
  const choice = choiceText(scene, move);
  if (network && !update) return `${choice} The buffer is warming up.`;
  if (network && network.capacity > 1) return `Its latest move: ${choice.replace("Drew", "drew")}`;
  if (move.truncated) return `${choice} Time ran out.`;
  if (move.terminated) return `${choice} The episode is over.`;
  return network || update?.step === step ? choice : `${choice} It learns when the episode ends.`;
}
