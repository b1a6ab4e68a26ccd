/** Shows a run that the page does not steer: a lecturer's, or a learner of the user's own. */

import { type Frame, PROTOCOL, type RunInfo } from "../api/generated";
import type { Session } from "./session";

export type FedState = Omit<Frame, "type"> & { run?: RunInfo | null; protocol?: number };

export function feed(session: Session, state: FedState, before: FedState) {
  const { run, protocol = PROTOCOL, scene, ...parts } = state;
  if (!run) return session.family.clear();
  const isNew = run.id !== session.branch?.run.value.id;
  if (isNew) session.watch(run, true);
  session.branch?.hear(
    isNew || run !== before.run || scene !== before.scene
      ? { ...parts, type: "snapshot", run, protocol, scene }
      : { ...parts, type: "frame" },
  );
}
