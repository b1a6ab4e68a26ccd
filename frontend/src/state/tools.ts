import { signal } from "@preact/signals";
import { Editor } from "../editor/editor";
import type { LayerName } from "../world/layers";
import { isEmbedded } from "./display";
import { Quiz } from "./quiz";
import type { Session } from "./session";

/** From this width on, the pseudocode costs the world nothing. */
const ROOM_FOR_CODE = 1600;

export type Mode = "watch" | "drive" | "edit";

/** How a person is looking at the run. None of this changes the run itself. */
export class Tools {
  /** Null is the method's own. */
  readonly layer = signal<LayerName | null>(null);
  readonly truth = signal(0);
  /** The state under inspection, and the action whose backup is drawn; null is the best. */
  readonly pinned = signal<{ state: number; action: number | null } | null>(null);
  readonly mode = signal<Mode>("watch");
  readonly showsCode = signal(innerWidth >= ROOM_FOR_CODE && !isEmbedded.value);
  readonly quiz: Quiz;
  readonly editor: Editor;

  constructor(readonly session: Session) {
    this.quiz = new Quiz(session);
    this.editor = new Editor(session);
  }

  toggle(mode: Mode) {
    const [before, now] = [this.mode.value, this.mode.value === mode ? "watch" : mode];
    this.mode.value = now;
    if (now === "drive") this.session.pause();
    if (now === "edit") this.pinned.value = null;
    if (now === "edit" || before === "edit") this.layer.value = now === "edit" ? "True" : null;
  }

  pin(state: number | null) {
    const isOther = state !== null && state !== this.pinned.value?.state;
    this.pinned.value = isOther ? { state, action: null } : null;
  }
}
