/** What an embed can show, each behind the one face that its host and its sleep need. */

import type { Signal } from "@preact/signals";
import { call, type Settings, Trouble } from "../api/client";
import type { Catalog, RunInfo } from "../api/generated";
import { Comparison } from "../compare/comparison";
import type { Draft, Look } from "../compare/draft";
import { readLook } from "../compare/draft";
import type { Remembered } from "../state/memory";
import { type Request, settingsOf, withSetting } from "../state/request";
import { type Place, Session } from "../state/session";
import { Tools } from "../state/tools";
import { isPlaying, type View } from "../state/view";
import { FIGURE_PANELS, type Options, RUN_PANELS } from "./options";

export interface Transport {
  play(): unknown;
  pause(): unknown;
  step(unit: "step" | "episode", count?: number): unknown;
  seek(place: Place): unknown;
  setSpeed(speed: number | null): void;
}

export interface Act<Memory = unknown> {
  readonly trouble: Signal<string | null>;
  readonly transport: Transport;
  readonly views: View[];
  readonly panels: string[];
  start(options: Options, memory?: Memory): Promise<unknown>;
  set(settings: Settings): Promise<unknown>;
  sleep(): void;
  wake(): void;
  /** What brings it back to this moment. */
  memory(): Memory;
  release(): void;
}

interface RunMemory {
  family: Remembered | null;
  step: number;
  plays: boolean;
  speed: number | null;
}

const REFUSED = 403;

/** No run is longer than this. */
const LAST_STEP = 1e11;
const stepOf = ({ step }: Options) => (step === "end" ? LAST_STEP : step);

/** A copy of `spec` for the reader. Where there can be none, the run `original` is watched. */
export class RunAct implements Act<RunMemory> {
  readonly transport = new Session(false);
  readonly tools = new Tools(this.transport);
  readonly trouble = this.transport.trouble;
  readonly panels = Object.keys(RUN_PANELS);
  private restsPlaying = false;

  constructor(
    private readonly spec: Request | null,
    private readonly original: string | null,
  ) {}

  get views() {
    const view = this.transport.branch?.view.value;
    return view ? [view] : [];
  }

  /** Take on the options that hold whatever is run. */
  dress({ layer, state, aspect, charts, guess }: Options) {
    Object.assign(this.tools, { home: state, charts });
    this.tools.layer.value = layer;
    this.tools.aspect.value = aspect;
    this.tools.quiz.question.value = guess;
  }

  async start(options: Options, memory?: RunMemory) {
    const session = this.transport;
    await session.loadCatalog();
    this.dress(options);
    if (memory?.family) session.family.restore(memory.family);
    else await this.open(memory?.step ?? stepOf(options));
    const { speed } = memory ?? options;
    if (speed !== undefined) session.speed.value = speed;
    session.script = this.spec;
    const canPlay = session.branch?.run.value.controls.includes("play");
    if (canPlay && (memory?.plays ?? options.autoplay)) await session.play();
  }

  private async open(step: number) {
    const session = this.transport;
    try {
      if (this.spec) await session.launch(this.spec, false, "replaces");
    } catch (error) {
      if ((error as Trouble).status !== REFUSED || !this.original) throw error;
    }
    if (!session.branch) session.watch(await call<RunInfo>("GET", `runs/${this.original}`));
    const { branch } = session;
    if (step && branch?.run.value.controls.includes("seek")) await branch.seekOrEnd(step);
  }

  async set(settings: Settings) {
    const session = this.transport;
    const [catalog, branch] = [session.catalog.value as Catalog, session.branch];
    if (!branch?.run.value.controls.includes("set")) {
      throw new Trouble("This run can be watched, but not changed.", 0);
    }
    const known = settingsOf(catalog, branch.settings.value);
    const changes = Object.entries(settings).map(([name, value]) => {
      const setting = known.find((each) => each.name === name);
      if (!setting) throw new Trouble(`This run has no setting “${name}”.`, 0);
      return [setting, value] as const;
    });
    for (const change of changes) if (!(await session.set(...change))) return;
  }

  sleep() {
    const { branch, family } = this.transport;
    this.restsPlaying ||=
      this.transport.playing && Boolean(branch?.run.value.controls.includes("pause"));
    if (this.restsPlaying) this.transport.pause();
    for (const each of family.branches.value) each.hide();
  }

  wake() {
    this.transport.family.showOnlyThePair();
    if (this.restsPlaying) this.transport.play();
    this.restsPlaying = false;
  }

  memory(): RunMemory {
    const { branch, family, speed } = this.transport;
    return {
      family: family.remembered(true),
      step: branch?.present.step ?? 0,
      plays: this.restsPlaying || isPlaying(branch?.status),
      speed: speed.value,
    };
  }

  release = () => this.transport.family.release(true);
}

interface FigureMemory {
  draft: Draft | null;
  look: Look;
  step: number;
  plays: boolean;
}

/** The results at `path`, until the reader changes something. Without a path, `draft` is run. */
export class FigureAct implements Act<FigureMemory> {
  readonly comparison = new Comparison(false);
  readonly trouble = this.comparison.trouble;
  readonly transport = this.comparison.troupe;
  readonly panels = Object.keys(FIGURE_PANELS);

  constructor(
    private readonly subject: string | Draft,
    private readonly query: Record<string, string>,
  ) {}

  get views() {
    return this.transport.branches.value.flatMap(({ view }) => view.value ?? []);
  }

  dress(options: Options, memory?: FigureMemory) {
    this.transport.plays.value = memory?.plays ?? options.autoplay;
    this.transport.firstStep = memory?.step ?? stepOf(options);
    if (options.speed !== undefined) this.transport.speed.value = options.speed;
  }

  async start(options: Options, memory?: FigureMemory) {
    this.dress(options, memory);
    const look = memory?.look ?? readLook(this.query);
    await this.comparison.open(memory?.draft ?? this.subject, look, !memory && !this.query.tab);
  }

  async set(settings: Settings) {
    const { draft, catalog, canChange } = this.comparison;
    if (!draft.value || !canChange) throw new Trouble("This figure cannot be changed.", 0);
    const base = Object.entries(settings).reduce(
      (sofar, [name, value]) => withSetting(catalog.value as Catalog, sofar, name, value),
      draft.value.base as Request,
    );
    this.comparison.edit({ ...draft.value, base });
  }

  sleep = () => this.transport.sleep();
  wake = () => this.transport.wake();

  memory(): FigureMemory {
    const { draft, look, isStored } = this.comparison;
    return {
      draft: isStored ? null : draft.value,
      look: look.value,
      step: Math.max(0, ...this.views.map(({ step }) => step)),
      plays: this.transport.plays.value,
    };
  }

  release = () => this.comparison.release();
}
