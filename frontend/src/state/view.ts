import type { Frame, Snapshot } from "../api/generated";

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

/** One moment of a run. Every picture on the page is a function of this. */
export type View = Complete<Pick<Frame, (typeof VIEW_PARTS)[number]>> &
  Pick<Frame, "td_error" | "network">;

/** A run that failed before its first step has no view. */
export function advance(view: View | null, message: Snapshot | Frame): View | null {
  // The scene and the curves are sent only when they change.
  const kept = message.type === "frame" ? { scene: view?.scene, curves: view?.curves } : {};
  const next = { ...kept, ...message };
  return VIEW_PARTS.every((part) => next[part] != null) ? (next as View) : null;
}

export const isPlaying = (status?: string | null) => status === "queued" || status === "running";

export const isOver = (status?: string | null) => !isPlaying(status) && status !== "paused";

/** Past this many steps a second single moves are a flicker, so they are not marked. */
const WATCHABLE_SPEED = 30;

export const isRacing = ({ status, progress }: View) =>
  status === "running" && (progress.speed ?? Number.POSITIVE_INFINITY) > WATCHABLE_SPEED;
