/** The things that move in every kind of world. */

import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import { isRacing, plans, type View } from "../state/view";
import type { Point } from "./board";

/** While a network trains too fast to watch, the agent shows a greedy episode instead. */
export const FilmedMove = createContext<{
  index: number;
  state: number;
  next_state: number;
} | null>(null);

interface AgentProps {
  view: View;
  /** Null for a state that is not in the picture. */
  place(state: number): Point | null;
  children: ComponentChildren;
}

/** Glides along the latest move, never from the end of one episode to the start of the next. */
export function Agent({ view, place, children }: AgentProps) {
  const filmed = useContext(FilmedMove);
  const move = filmed ?? view.latest.move;
  const to = place(move?.next_state ?? view.latest.state);
  if (!to || plans(view) || view.scene.is_handed) return null;
  const glides = move && (filmed || !isRacing(view));
  const from = (glides && place(move.state)) || to;
  const speed = view.status === "running" && !filmed ? (view.progress.speed ?? 1) : 1;
  const style = {
    translate: `${to[0]}px ${to[1]}px`,
    "--from": `${from[0]}px ${from[1]}px`,
    animationDuration: `${Math.min(0.25, 0.8 / speed)}s`,
  };
  return (
    <g key={filmed ? filmed.index : glides ? view.step : "racing"} class="agent" style={style}>
      {children}
    </g>
  );
}

/** "old → new", in a pill that stays within `width`. */
export function Change({ at, width, text }: { at: Point; width: number; text: string }) {
  const half = text.length * 3.9 + 9;
  const x = Math.max(half, Math.min(width - half, at[0]));
  return (
    <g class="change" transform={`translate(${x} ${at[1]})`}>
      <rect x={-half} y={-11} width={2 * half} height={22} rx={11} />
      <text y={5}>{text}</text>
    </g>
  );
}
