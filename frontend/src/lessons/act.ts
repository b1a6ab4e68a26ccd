/** A step's view. A moved slider runs it afresh, or takes another recording, up to the same step. */

import { signal } from "@preact/signals";
import {
  attempt,
  call,
  patiently,
  type Settings,
  sendAndForget,
  Trouble,
  tell,
} from "../api/client";
import type { Opened, StepView } from "../api/generated";
import { readLook } from "../compare/draft";
import { type Act, FigureAct, RunAct } from "../embed/acts";
import { type Options, offers } from "../embed/options";
import { ejectRecording, insertRecording } from "../player/recording";
import { isOver } from "../state/view";

interface Moment {
  step?: number | "end";
  plays: boolean;
  seed?: number;
}

interface Memory extends Moment {
  settings: Settings;
}

export class StepAct implements Act<Memory> {
  readonly inner: RunAct | FigureAct;
  readonly settings = signal<Settings>({});
  readonly opened = signal<Opened | null>(null);
  readonly isWaiting = signal(true);
  private options!: Options;
  /** Those of the view on show, which the sliders go back to if another cannot be opened. */
  private shownSettings: Settings | null = null;
  private turn: Promise<unknown> = Promise.resolve();
  private requests = 0;
  private isReleased = false;

  /** `path` is the step's, under `api/`. */
  constructor(
    private readonly path: string,
    readonly view: StepView,
  ) {
    this.inner = view.kind === "run" ? new RunAct(null, null) : new FigureAct("", view.options);
    if (this.inner instanceof RunAct) this.inner.tools.isLesson = true;
    this.settings.value = Object.fromEntries(view.sliders.map(({ name, first }) => [name, first]));
  }

  get trouble() {
    return this.inner.trouble;
  }

  get transport() {
    return this.inner.transport;
  }

  get views() {
    return this.inner.views;
  }

  get panels() {
    return this.inner.panels;
  }

  start(options: Options, memory?: Memory) {
    this.options = options;
    this.inner.dress(options);
    if (memory) this.settings.value = memory.settings;
    return this.open(() => memory ?? { plays: options.autoplay });
  }

  move(changes: Settings) {
    this.settings.value = { ...this.settings.value, ...changes };
    return this.open(() => this.moment());
  }

  async set(changes: Settings) {
    const unknown = Object.keys(changes).find((name) => !(name in this.settings.value));
    if (unknown) throw new Trouble(`This step has no slider “${unknown}”.`, 0);
    await this.move(changes);
  }

  runAgain = () => this.open(() => ({ plays: false }), true);

  /** What a clicker's spare key does: the one thing that this step asks for. */
  nudge() {
    const quiz = this.inner instanceof RunAct ? this.inner.tools.quiz : null;
    if (quiz?.question.value || !offers("play")) return offers("step") && quiz?.step();
    return this.memory().plays ? this.transport.pause() : this.transport.play();
  }

  sleep = () => this.inner.sleep();
  wake = () => this.inner.wake();
  memory = (): Memory => ({ ...this.moment(), settings: this.settings.value });

  release() {
    this.isReleased = true;
    if (this.inner instanceof RunAct) this.inner.transport.family.release();
    else this.inner.comparison.close();
  }

  private moment(): Moment {
    const { plays, step } = this.inner.memory();
    const branch = this.inner instanceof RunAct ? this.inner.transport.branch : null;
    if (!branch) return { plays: this.opened.value ? plays : this.options.autoplay };
    const seed = Number(branch.run.value.spec.seed);
    const isAtEnd = this.options.step === "end" || isOver(branch.status);
    return isAtEnd ? { step: "end", plays: false, seed } : { step, plays, seed };
  }

  /** Of the places that a drag passes while the server is busy, only the last is opened. */
  private open(momentNow: () => Moment, again = false) {
    const request = ++this.requests;
    const isLatest = () => request === this.requests;
    const take = async () => {
      const { plays, step, seed } = momentNow();
      const body = { settings: this.settings.value, step, seed, again };
      const opened = await patiently(
        () => call<Opened>("POST", this.path, body),
        tell(this.trouble),
        () => isLatest() && !this.isReleased,
      );
      if (this.isReleased) return discard(opened);
      if (opened.recording)
        await insertRecording(opened.recording).then((more) => Object.assign(opened, more));
      else ejectRecording();
      if (this.isReleased) return;
      await this.show(opened, { step: step ?? this.options.step, plays });
      this.opened.value = opened;
      this.shownSettings = body.settings;
    };
    this.isWaiting.value = true;
    this.turn = this.turn.then(async () => {
      if (isLatest() && !this.isReleased) await attempt(this.trouble, take);
      if (!isLatest()) return;
      this.settings.value = this.shownSettings ?? this.settings.value;
      this.isWaiting.value = false;
    });
    return this.turn;
  }

  private async show(opened: Opened, { step, plays }: Moment) {
    if (this.inner instanceof FigureAct) {
      const { comparison } = this.inner;
      const look = this.opened.value ? comparison.look.value : readLook(this.view.options);
      return comparison.open(`sweeps/${opened.sweep?.id}`, look, false);
    }
    const session = this.inner.transport;
    const speed = this.opened.value ? session.speed.value : this.options.speed;
    const isOwn = !opened.is_kept && !opened.recording;
    await session.loadCatalog();
    session.takeUp(opened.runs, this.view.names, isOwn);
    if (speed !== undefined) session.speed.value = speed;
    const reached = opened.runs[0]?.reached ?? 0;
    if (opened.recording) await session.seek({ step: step === "end" ? reached : (step ?? 0) });
    if (plays) await session.play();
  }
}

/** The reader has gone on to another step in the meantime. */
function discard({ runs, sweep, is_kept }: Opened) {
  const paths = [...runs.map(({ id }) => `runs/${id}`), ...(sweep ? [`sweeps/${sweep.id}`] : [])];
  for (const path of is_kept ? [] : paths) sendAndForget("DELETE", path);
}
