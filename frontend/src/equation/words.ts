/** The latest move, and the reason for it, in words. */

import type { Settings } from "../api/client";
import type { Backup, GridPicture, Move, Outcome, Scene } from "../api/generated";
import { short } from "../format";
import { plans, type View } from "../state/view";
import { bracketed, listed } from "./terms";

type Transition = Pick<Move, "state" | "action" | "reward" | "next_state">;

const OFFSETS: Record<string, [number, number]> = {
  up: [-1, 0],
  right: [0, 1],
  down: [1, 0],
  left: [0, -1],
};

/** Why a move on a grid did not land where it was aimed. */
function surprise(picture: GridPicture, name: string, move: Transition): string {
  const { rows, payouts, wind, portals } = picture;
  if (portals.some(({ state }) => state === move.state)) return ", by the portal";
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

/** Add digits until the draw differs from ε and from 1, so that the comparison is true as written. */
function drawText(draw: number, epsilon: number, explores: boolean): string {
  const digits =
    [2, 3, 4, 5, 6].find((n) => ![short(epsilon, n), "1"].includes(short(draw, n))) ?? 9;
  return `Drew ${short(draw, digits)} ${explores ? "<" : "≥"} ε = ${short(epsilon, digits)}`;
}

function choiceText(
  { actions, settings }: Scene,
  { action, by, draw, epsilon, ties }: Move,
): string {
  const name = actions[action];
  if (by === "hand") return `You chose ${name}.`;
  if (actions.length === 1) return "Chance alone moves the agent here.";
  if (by === "first") return `The first action is random: ${name}.`;
  if (draw === null || epsilon === null)
    return `The ${(settings.agent as Settings).behaviour ? "behaviour" : "policy"} chose ${name}.`;
  if (by === "softmax")
    return `Softmax at τ = ${short(epsilon)} gave ${name} a chance of ${short(draw, 2)}.`;
  const drew = drawText(draw, epsilon, !ties);
  if (!ties) return `${drew}, so it explored at random: ${name}.`;
  return `${drew}, so greedy: ${name}${ties > 1 ? `, one of ${ties} tied` : " was best"}.`;
}

/** Σ p [r + γ V(s′)] in numbers. Its value is left as a question if `asks`. */
export function lookaheadText(scene: Scene, outcomes: Outcome[], values: number[], asks = false) {
  const gamma = Number(scene.settings.gamma);
  const total = outcomes.reduce(
    (sum, { probability, reward }, at) => sum + probability * (reward + gamma * (values[at] ?? 0)),
    0,
  );
  const terms = outcomes.map(({ probability, reward }, at) => {
    const onward = `${gamma === 1 ? "" : `${short(gamma, 4)}·`}${bracketed(short(values[at] ?? 0))}`;
    return `${outcomes.length > 1 ? short(probability) : ""}[${short(reward)} + ${onward}]`;
  });
  const numbers = [total, ...values, ...outcomes.flatMap((to) => [to.probability, to.reward])];
  const isExact = numbers.every(
    (number) => Math.abs(Number(number.toPrecision(3)) - number) < 1e-12,
  );
  return `${listed(terms, " + ", 3)} ${asks ? "= ?" : `${isExact ? "=" : "≈"} ${short(total)}`}`;
}

/** The action whose sum is spelt out: the best, or the one that the policy takes most. */
export const featuredAction = ({ kind, action, chances }: Backup) =>
  kind === "evaluate" ? chances.indexOf(Math.max(...chances)) : action;

function backupText({ scene, veil }: View, backup: Backup): string {
  const action = featuredAction(backup);
  const isItsOwn = (_: unknown, at: number) => backup.outcomes[at]?.action === action;
  const [outcomes, values] = [
    backup.outcomes.filter(isItsOwn),
    backup.next_values.filter(isItsOwn),
  ];
  if (veil && backup.kind === "improve") return "Which action is best?";
  return `${scene.actions[action]}: ${lookaheadText(scene, outcomes, values, Boolean(veil))}`;
}

function sequelText({ step, scene, latest }: View): string {
  const { move, update, trail = [], planned = [] } = latest;
  const ahead = update?.step === step && update.half === null ? update.next_action : null;
  // The update cannot wait for a person's next move.
  if (move?.by === "hand" && ahead !== null)
    return `A′ is the agent's own pick: ${scene.actions[ahead]}.`;
  if (planned.length) return "Then it planned (◆).";
  if (update?.step === step) return "";
  return trail.length ? "Its update has to wait." : "";
}

export function reasonText(view: View): string {
  const { scene, network, veil } = view;
  const { move, update, backup } = view.latest;
  if (backup) return backupText(view, backup);
  if (veil?.hides === "action") {
    const { by, draw, epsilon, ties } = veil.move;
    const drew = by === "epsilon" ? `${drawText(draw ?? 0, epsilon ?? 0, !ties)}. ` : "";
    return `${drew}Which action does it take?`;
  }
  if (veil) return "What is the new value?";
  if (!move) return plans(view) ? "No state has been backed up yet." : "No move has been made yet.";
  const choice = choiceText(scene, move);
  if (network && !update) return `${choice} The buffer is warming up.`;
  if (network && network.capacity > 1) return `Its latest move: ${choice.replace("Drew", "drew")}`;
  if (move.truncated) return `${choice} Time ran out.`;
  if (move.terminated) return `${choice} The episode is over.`;
  return `${choice} ${sequelText(view)}`.trim();
}
