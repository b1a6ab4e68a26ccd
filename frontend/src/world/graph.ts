/** Lays an MDP out as its backup diagram: states, their actions, and where those lead. */

import { Graph, layout } from "@dagrejs/dagre";
import type { GraphPicture, Outcome, Scene } from "../api/generated";
import { short, signed } from "../format";
import type { Size } from "../useSize";
import { arrowHead } from "./arrows";
import type { Point } from "./board";

export const STATE_RADIUS = 30;
export const ACTION_HEIGHT = 26;
const LETTER = 7.6;
/** Room for an action's value. */
export const NUMBER_WIDTH = 52;

export interface Link {
  state: number;
  action: number;
  /** Null for the line from a state to its action. */
  to: number | null;
  path: string;
  label: string;
  at: Point;
}

export interface Diagram extends Size {
  states: Point[];
  actions: { state: number; action: number; at: Point; width: number }[];
  links: Link[];
  isTight: boolean;
}

/** A state is a circle, drawn out if its name needs that. */
export const halfWidthOf = (name = "") => Math.max(STATE_RADIUS, (LETTER * name.length) / 2 + 8);

function labelOf({ probability, reward, noise }: Outcome): string {
  const pay = reward || noise ? `${signed(short(reward))}${noise ? ` ± ${short(noise)}` : ""}` : "";
  return [probability < 1 && `p ${short(probability, 2)}`, pay].filter(Boolean).join(", ");
}

/** A smooth line through the bends, which ends in an arrow if it `points`. */
function pathThrough(bends: { x: number; y: number }[], points: boolean): string {
  const all = bends.map(({ x, y }): Point => [x, y]);
  const curves = all.slice(1, -1).map(([x, y], at) => {
    const [nextX, nextY] = all[at + 2] as Point;
    return `Q${x} ${y} ${at + 3 === all.length ? [nextX, nextY] : [(x + nextX) / 2, (y + nextY) / 2]}`;
  });
  const [before, last] = all.slice(-2) as [Point, Point];
  return `M${all[0]}${curves.join("") || `L${last}`}${points ? arrowHead(before, last, 9) : ""}`;
}

/** A tight one gives up the air between its ranks, to be drawn larger in the same room. */
export function diagramOf(
  scene: Scene,
  { outcomes }: GraphPicture,
  rankdir: "LR" | "TB",
  isTight: boolean,
): Diagram {
  const graph = new Graph({ multigraph: true });
  const spacing = isTight
    ? { nodesep: 26, ranksep: 18, marginy: 4 }
    : { nodesep: 10, ranksep: 34, marginy: 20 };
  graph.setGraph({ rankdir, edgesep: 14, marginx: 8, ...spacing });
  scene.states.forEach((name, state) => {
    graph.setNode(`${state}`, {
      width: 2 * halfWidthOf(name),
      height: 2 * STATE_RADIUS,
    });
  });
  const pairs = [...new Map(outcomes.map((each) => [`${each.state} ${each.action}`, each]))];
  for (const [node, { state, action }] of pairs) {
    const width = LETTER * (scene.actions[action]?.length ?? 0) + NUMBER_WIDTH + 16;
    graph.setNode(node, { width, height: ACTION_HEIGHT });
    graph.setEdge(`${state}`, node, { weight: 4 });
  }
  outcomes.forEach((each, index) => {
    const size = { width: 6.6 * labelOf(each).length, height: 14, labelpos: "c" };
    graph.setEdge(`${each.state} ${each.action}`, `${each.next_state}`, size, `${index}`);
  });
  layout(graph);

  const centre = (node: string): Point => [graph.node(node).x, graph.node(node).y];
  // Dagre ends lines on a node's box, and a state is round.
  const onRim = (state: number, { x, y }: { x: number; y: number }) => {
    const [middleX, middleY] = centre(`${state}`);
    const [across, up] = [halfWidthOf(scene.states[state]) + 3, STATE_RADIUS + 3];
    const share = 1 / Math.hypot((x - middleX) / across, (y - middleY) / up);
    return { x: middleX + (x - middleX) * share, y: middleY + (y - middleY) * share };
  };
  const choices = pairs.map(([node, { state, action }]): Link => {
    const { points } = graph.edge(`${state}`, node);
    const path = pathThrough(points.with(0, onRim(state, points[1])), false);
    return { state, action, to: null, path, label: "", at: [0, 0] };
  });
  const results = outcomes.map((each, index): Link => {
    const { state, action, next_state: to } = each;
    const { points, x, y } = graph.edge(`${state} ${action}`, `${to}`, `${index}`);
    const path = pathThrough(points.with(-1, onRim(to, points.at(-2))), true);
    return { state, action, to, path, label: labelOf(each), at: [x ?? 0, y ?? 0] };
  });
  const { width = 1, height = 1 } = graph.graph();
  return {
    isTight,
    width,
    height,
    states: scene.states.map((_, state) => centre(`${state}`)),
    actions: pairs.map(([node, { state, action }]) => ({
      state,
      action,
      at: centre(node),
      width: graph.node(node).width,
    })),
    links: [...choices, ...results],
  };
}
