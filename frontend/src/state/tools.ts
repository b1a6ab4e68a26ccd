import { signal } from "@preact/signals";
import type { ASPECTS } from "../api/generated";
import { Editor } from "../editor/editor";
import type { LayerName } from "../world/layers";
import { isEmbedded } from "./display";
import { Quiz } from "./quiz";
import { recorded } from "./recorded";
import type { Session } from "./session";

/** From this width on, the pseudocode costs the world nothing. */
const ROOM_FOR_CODE = 1600;

export type Aspect = (typeof ASPECTS)[number];
export type Mode = "watch" | "drive" | "edit";

/** How a person is looking at the run. None of this changes the run itself. */
export class Tools {
  /** The name of a state that stays under inspection until another is chosen. */
  home: string | null = null;
  /** The series whose charts are shown. Null is all. */
  charts: string[] | null = null;
  /** Whether it is the view of a lesson's step, whose question is about what happens next. */
  isLesson = false;
  readonly aspect = signal<Aspect>("Over time");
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

  /** A recording holds all that is to come, which would give a lesson's answer away. */
  get hidesFuture() {
    return this.isLesson && recorded.value !== null;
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
    if (isOther || this.home === null) this.pinned.value = isOther ? { state, action: null } : null;
  }

  /** In another world, what was under inspection is gone. */
  enter(states: string[]) {
    const state = states.indexOf(this.home ?? "");
    this.pinned.value = state < 0 ? null : { state, action: null };
  }
}
