import { batch, signal } from "@preact/signals";
import {
  attempt,
  call,
  loadCatalog,
  patiently,
  type Settings,
  type Trouble,
  tell,
} from "../api/client";
import { sleep } from "../api/delays";
import type { Catalog, RunInfo, Setting } from "../api/generated";
import { pagePath, readAddress } from "./address";
import type { Branch } from "./branch";
import { HistoryEntry } from "./entry";
import { Family } from "./family";
import { noteAddress } from "./memory";
import { recorded } from "./recorded";
import {
  algorithmOf,
  doubledBudget,
  type Request,
  settingPatch,
  withFeatures,
  withSetting,
} from "./request";
import { isOver, isPlaying } from "./view";

const NEEDS_NEW_RUN = 409;
const USUAL_SPEED = 10;

/** What a new run does to those in the Lab. Those that it follows are left for Back to find. */
type Arrival = "joins" | "follows" | "replaces";

export type Place = { step: number } | { episode: number };

/** What the Lab can do: start runs, and command the one in hand. */
export class Session {
  readonly catalog = signal<Catalog | null>(null);
  readonly trouble = signal<string | null>(null);
  /** Steps a second; null is flat out. */
  readonly speed = signal<number | null>(USUAL_SPEED);
  readonly isStarting = signal(false);
  readonly family = new Family(tell(this.trouble));
  readonly entry: HistoryEntry;
  private starts = 0;
  private unansweredPlays = 0;
  private commands: Promise<unknown> = Promise.resolve();
  private goal: Place | null = null;
  private backedTo: number | null = null;
  /** The shared spec, whose changes on the way a restart goes through again. */
  script: Request | null = null;

  constructor(hasAddress: boolean) {
    this.entry = new HistoryEntry(this.family, hasAddress);
  }

  get branch() {
    return this.family.current.value;
  }

  async loadCatalog() {
    this.catalog.value = await loadCatalog(this.trouble);
    return this.catalog.value;
  }

  followAddress() {
    return attempt(this.trouble, async () => {
      const catalog = await this.loadCatalog();
      const family = this.entry.enter();
      if (family) {
        this.family.restore(family);
        return this.entry.showAddress();
      }
      const id = pagePath().match(/^runs\/(.+)/)?.[1];
      if (!id) return this.launch(readAddress(catalog, location), true, "replaces");
      const run = await call<RunInfo>("GET", `runs/${id}`);
      const parent = run.parent && call<RunInfo>("GET", `runs/${run.parent}`).catch(() => null);
      this.switchTo(run, false, (await parent) || null);
      if (run.speed || run.status === "running") this.speed.value = run.speed;
      if (run.status === "paused") this.family.mirror();
    });
  }

  returnTo(key: string) {
    this.entry.memorise();
    history.pushState({ key }, "");
    this.followAddress();
  }

  /** Where there are forks, the new run joins them. */
  start = (request: Request) => attempt(this.trouble, () => this.restart(request, "joins"));
  startAfresh = (request: Request) => attempt(this.trouble, () => this.restart(request, "follows"));

  /** Take up a run that exists already. */
  watch = (run: RunInfo, isFed = false, isOwn = false) => this.switchTo(run, isOwn, null, isFed);

  /** Take up a lesson's run, and the one beside it if there is one. */
  takeUp([run, other]: RunInfo[], titles: string[], isOwn: boolean) {
    this.script = run?.spec as Request;
    batch(() => {
      this.switchTo(run as RunInfo, isOwn);
      if (other) this.family.setBeside(other, titles);
    });
  }

  /** Start again with the present settings, and the same seeds or the next. */
  async startAgain(seedsOn: number) {
    const { run, request } = this.branch as Branch;
    const { spec } = run.value;
    if (recorded.value) {
      const plays = this.branch?.status !== "paused";
      await this.seek({ step: 0 });
      return plays && this.play();
    }
    const [now, scripted] = [spec, this.script].map((each) => JSON.stringify(each?.interventions));
    const isScripted = now === scripted && now !== "[]";
    const seed = Number(spec.seed) + seedsOn * Number(spec.seeds);
    return this.start({ ...(isScripted ? (spec as Request) : request), seed: seed || null });
  }

  /** Change a setting from the moment on show, or start a new run if it cannot change. */
  set({ name, live }: Setting, value: unknown) {
    const [catalog, { request, settings }] = [this.catalog.value as Catalog, this.branch as Branch];
    const changed = (from: Request) => withSetting(catalog, from, name, value);
    if (name === "features") return this.start(withFeatures(catalog, request, value));
    if (!live) return this.start(changed(request));
    return this.change(settingPatch(catalog, settings.value, name, value), changed);
  }

  /** Make a run again from its file. */
  reopen = (file: object) =>
    attempt(this.trouble, async () => {
      if (await this.create("run-files?keep=false", file, "follows")) this.entry.showAddress();
    });

  /** True from the moment that Play is asked for, however long the engine takes to start. */
  get playing() {
    return this.unansweredPlays > 0 || isPlaying(this.branch?.status);
  }

  play = async () => {
    this.unansweredPlays++;
    await this.move({ action: "play", speed: this.speed.value ?? "max" });
    this.unansweredPlays--;
  };
  replay = () => this.seek({ step: 0 }).then(this.play);
  pause = () => this.move({ action: "pause" });
  step = (unit: "step" | "episode", count = 1, mirrors = true) =>
    this.move({ action: "step", unit, count }, mirrors);
  act = (choice: string) => this.queue((branch) => branch.control({ action: "act", choice }));

  /** Of the places that a drag passes while the server is busy, only the last is sought. */
  seek(place: Place) {
    const isQueued = this.goal !== null;
    this.goal = place;
    if (isQueued) return this.commands;
    return this.queue((branch) => {
      const goal = this.goal;
      this.goal = null;
      return branch.control({ action: "seek", ...goal });
    });
  }

  back = () =>
    this.queue(async (branch) => {
      const { step } = await branch.control({ action: "pause" });
      return branch.control({ action: "seek", step: Math.max(0, step - 1) });
    });

  /** The view may not have caught up with the press before. */
  async backAnEpisode(shown: number) {
    const episode = Math.max(0, Math.min(shown, this.backedTo ?? shown) - 1);
    this.backedTo = episode;
    await this.seek(episode ? { episode } : { step: 0 });
    await sleep(100);
    if (this.backedTo === episode) this.backedTo = null;
  }

  fork = () =>
    this.queue(async (branch) => {
      await branch.control({ action: "pause" });
      return branch.send("POST", "/fork?keep=false", {});
    });

  /** Take another run of the family in hand. */
  take = (other: Branch) =>
    this.queue(async () => {
      this.family.take(other);
      this.entry.showAddress();
      return other.send("GET", "");
    });

  setSpeed(speed: number | null) {
    this.speed.value = speed;
    if (this.playing) this.play();
    else this.queue(this.playIfItDoes);
  }

  /** A frame from before the last Play may have come after its reply. */
  private playIfItDoes = async (branch: Branch) => {
    if (isPlaying((await branch.send("GET", "")).status)) this.play();
    return null;
  };

  /** Change the run from the moment on show. What it cannot take starts `instead`. */
  change = (changes: Settings, instead: (request: Request) => Request) =>
    this.queue(async (branch) => {
      const goesOn = branch.status !== "paused";
      try {
        const run = await branch.control({ action: "set", changes });
        if (goesOn && run.status === "paused") this.play();
        return run;
      } catch (error) {
        if ((error as Trouble).status !== NEEDS_NEW_RUN) throw error;
        await this.restart(instead(branch.request), "joins");
        return null;
      }
    });

  /** Double the budget of a finished run, and go on. */
  lengthen = () => {
    const budget = doubledBudget(this.branch?.run.value.spec as Request);
    return this.change(budget, (request) => ({ ...request, ...budget }));
  };

  save = (name: string) => this.store((branch) => branch.send("PATCH", "", { name }));
  /** A run that has been shared is stored. */
  noteStored = () => this.store((branch) => branch.send("GET", ""));

  private store = (request: (branch: Branch) => Promise<unknown>) =>
    this.queue(async (branch) => {
      await request(branch);
      branch.origin.isOwn = false;
      this.entry.showAddress();
      return null;
    }, false);

  release() {
    noteAddress("lab");
    this.family.release(this.entry.memorise() !== null);
  }

  /** A paused Lab stays paused, so that a lecturer can step from the very beginning. */
  private async restart(request: Request, arrival: Arrival) {
    const plays = this.playing || this.branch?.status !== "paused";
    if (await this.launch(request, plays, arrival)) this.entry.showAddress();
  }

  async launch(request: Request, plays: boolean, arrival: Arrival): Promise<boolean> {
    const isLatest = await this.create("runs?keep=false&speed=0", request, arrival);
    if (isLatest && plays) this.play();
    return isLatest;
  }

  /** Returns false if a later start has overtaken this one. */
  private async create(route: string, body: object, arrival: Arrival): Promise<boolean> {
    const start = ++this.starts;
    this.isStarting.value = true;
    const isLatest = () => start === this.starts;
    const run = await patiently(
      () => call<RunInfo>("POST", route, body),
      tell(this.trouble),
      isLatest,
    )
      .catch((error) => {
        if (isLatest()) throw error;
      })
      .finally(() => {
        if (isLatest()) this.isStarting.value = false;
      });
    if (!run || !isLatest()) {
      if (run) await call("DELETE", `runs/${run.id}`);
      return false;
    }
    if (arrival === "joins" && this.family.branches.value.length > 1) {
      this.family.adopt(run, this.branch?.origin.parent ?? this.branch, "Run");
      this.family.mirror();
      return true;
    }
    if (arrival !== "replaces") this.entry.leave();
    this.switchTo(run, true);
    return true;
  }

  private switchTo(run: RunInfo, isOwn: boolean, parent: RunInfo | null = null, isFed = false) {
    const catalog = this.catalog.value;
    const [before, now] = [this.branch?.run.value, run].map(
      (each) => each && catalog && algorithmOf(catalog, each.spec as Request),
    );
    if (now && now.watch_speed !== (before ? before.watch_speed : USUAL_SPEED))
      this.speed.value = now.watch_speed;
    this.commands = Promise.resolve();
    this.family.found(run, isOwn, parent, isFed);
  }

  /** A run that has ended in the meantime is left alone. */
  private move(command: { action: string } & Settings, mirrors = true) {
    return this.queue(
      async (branch) => (isOver(branch.status) ? null : branch.control(command)),
      mirrors,
    );
  }

  /** One at a time, or the last position of a dragged slider might not be the last to arrive. */
  private queue(action: (branch: Branch) => Promise<RunInfo | null>, mirrors = true) {
    const apply = async () => {
      const branch = this.branch;
      if (!branch) return;
      const isHeld = () => this.family.branches.value.includes(branch);
      const before = JSON.stringify(branch.request);
      const run = await action(branch).catch((error) => {
        if (isHeld()) throw error;
      });
      if (!run || !isHeld()) return;
      const isFork = run.id !== this.branch?.run.value.id;
      if (isFork) this.family.adopt(run, branch);
      if (isFork || JSON.stringify(run.restart) !== before) this.entry.showAddress();
      if (mirrors) this.family.mirror();
    };
    const applied = this.commands.then(() => attempt(this.trouble, apply));
    this.commands = applied;
    return applied;
  }
}
