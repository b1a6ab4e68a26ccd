import type { Frame, Move, Snapshot } from "../api/generated";

type Complete<Parts> = { [Name in keyof Parts]-?: NonNullable<Parts[Name]> };

export const VIEW_PARTS = [
  "step",
  "status",
  "progress",
  "scene",
  "latest",
  "curves",
  "values",
  "greedy",
  "visits",
] as const;

/** What a class is asked to guess about a step that has been taken but is not yet shown. */
export type Veil = { hides: "action"; move: Move } | { hides: "value" };

/** One moment of a run. Every picture on the page is a function of this. */
export type View = Complete<Pick<Frame, (typeof VIEW_PARTS)[number]>> &
  Pick<Frame, "td_error" | "network" | "halves" | "linear" | "footprint"> & {
    run: string;
    veil?: Veil;
    /** The moments that stand beside it, and so share its colour scales. */
    beside?: View[];
  };

/** A run that failed before its first step has no view. */
export function advance(view: View | null, message: Snapshot | Frame): View | null {
  // The scene and the curves are sent only when they change.
  const next =
    message.type === "frame"
      ? { run: view?.run, scene: view?.scene, curves: view?.curves, ...message }
      : { ...message, run: message.run.id };
  return VIEW_PARTS.every((part) => next[part] != null) ? (next as View) : null;
}

export const isPlaying = (status?: string | null) => status === "queued" || status === "running";

export const isOver = (status?: string | null) => !isPlaying(status) && status !== "paused";

export const isPast = ({ step, progress, status }: View) =>
  step < progress.reached && !isOver(status);

/** Whether it sweeps over a model, and so has no agent. */
export const plans = ({ scene }: View) => scene.unit === "sweep";

/** The step on show belongs to the episode, or the sweep, that it ended. */
export function episodeOf({ latest: { episode, move, backup } }: View): number {
  return move?.terminated || move?.truncated || backup?.ends_sweep ? episode : episode + 1;
}

/** Past this many steps a second single moves are a flicker, so they are not marked. */
const WATCHABLE_SPEED = 30;

export const isRacing = ({ status, progress }: View, watchableSpeed = WATCHABLE_SPEED) =>
  status === "running" && (progress.speed ?? Number.POSITIVE_INFINITY) > watchableSpeed;

/** The actions in a set that came as bits. There may be more than a bitwise operator holds. */
export function actionsIn(bits = 0): number[] {
  const actions = [];
  for (let action = 0; 2 ** action <= bits; action++) {
    if (Math.floor(bits / 2 ** action) % 2) actions.push(action);
  }
  return actions;
}
