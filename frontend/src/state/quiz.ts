import { computed, signal } from "@preact/signals";
import type { Session } from "./session";
import { plans, type Veil, type View } from "./view";

export type Question = Veil["hides"];

export const questionsFor = (view: View): Question[] =>
  view.network
    ? []
    : plans(view) || view.scene.actions.length < 2
      ? ["value"]
      : ["action", "value"];

/** The step from `before` to `after`, with all that would give the answer away held back. */
export function veiled(before: View, after: View, hides: Question): View | null {
  const { move, update, backup } = after.latest;
  if (after.run !== before.run || after.step !== before.step + 1) return null;
  if (hides === "action" && move) {
    const latest = { state: move.state, episode: before.latest.episode, move: null, update: null };
    return { ...before, latest, veil: { hides, move } };
  }
  if (!backup && update?.step !== after.step) return null;
  const { values, greedy, visits, halves, td_error, linear, curves } = before;
  const latest = { ...after.latest, planned: [] };
  const veil = { hides: "value" as const };
  return {
    ...after,
    values,
    greedy,
    visits,
    halves,
    td_error,
    linear,
    footprint: null,
    curves,
    latest,
    status: "paused",
    veil,
  };
}

/** Guess mode: each Step asks a question, and the next press answers it. */
export class Quiz {
  readonly question = signal<Question | null>(null);
  private readonly before = signal<View | null>(null);
  /** What the Lab shows. */
  readonly view = computed(() => {
    const view = this.session.branch?.view.value ?? null;
    const [before, question] = [this.before.value, this.question.value];
    return (view && before && question && veiled(before, view, question)) || view;
  });

  /** From just before a step that is to be guessed, until its answer shows or the run moves on. */
  readonly isAsking = computed(() => {
    const [before, view] = [this.before.value, this.view.value];
    return Boolean(view?.veil || (before && before.run === view?.run && before.step === view.step));
  });
  /** A class must be held at this moment before the answer exists. */
  beforeAsking = (): Promise<unknown> => Promise.resolve();

  constructor(private readonly session: Session) {}

  ask(question: Question | null) {
    this.reveal();
    this.question.value = question;
    if (question) this.session.pause();
  }

  async step() {
    const view = this.view.value;
    if (view?.veil) return this.reveal();
    const asks = Boolean(this.question.value && view && questionsFor(view).length);
    this.before.value = asks ? view : null;
    if (asks) await this.beforeAsking();
    // The twin would give the answer away, so it waits for it.
    this.session.step("step", 1, !asks);
  }

  reveal() {
    if (this.before.value) this.session.family.mirror();
    this.before.value = null;
  }
}
