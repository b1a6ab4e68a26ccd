import { signal } from "@preact/signals";
import { call, retryDelay, sleep, Trouble } from "../api/client";
import type { Catalog, RunInfo } from "../api/generated";
import { addressOf, pagePath, readAddress } from "./address";
import { Follower } from "./follower";
import { algorithmOf, doubled, endsFrozen, type Request } from "./request";
import { isOver, isPlaying } from "./view";

const OPENING_SPEED = 10;
const CONNECT_ATTEMPTS = 100;

/** What the Lab can do: start runs, command them, and get them back after a lost server. */
export class Session {
  readonly catalog = signal<Catalog | null>(null);
  readonly trouble = signal<string | null>(null);
  /** Steps a second; null is flat out. */
  readonly speed = signal<number | null>(OPENING_SPEED);
  readonly isStarting = signal(false);
  readonly follower = new Follower(
    () => this.attempt(() => this.recover()),
    (message) => {
      this.trouble.value = message;
    },
  );
  /** The unkept run that this page started, and so may delete or start again. */
  private own: string | null = null;
  private starts = 0;
  private unansweredPlays = 0;
  private commands = Promise.resolve();

  /** The settings as they were chosen, without the defaults. */
  readonly request = signal<Request | null>(null);

  followAddress() {
    return this.attempt(async () => {
      const catalog = await this.loadCatalog();
      const id = pagePath().match(/^runs\/(.+)/)?.[1];
      if (!id) return this.launch(readAddress(catalog, location), true);
      const run = await call<RunInfo>("GET", `runs/${id}`);
      this.switchTo(run, false);
      if (run.speed || run.status === "running") this.speed.value = run.speed;
    });
  }

  /** A paused Lab stays paused, so that a lecturer can step from the very beginning. */
  start(request: Request) {
    return this.attempt(async () => {
      if (!(await this.launch(request, this.playing || this.follower.status !== "paused"))) return;
      this.showInAddress(request);
    });
  }

  /** True from the moment that Play is asked for, however long the engine takes to start. */
  private get playing() {
    return this.unansweredPlays > 0 || isPlaying(this.follower.status);
  }

  play = async () => {
    this.unansweredPlays++;
    await this.control({ action: "play", speed: this.speed.value ?? "max" });
    this.unansweredPlays--;
  };
  pause = () => this.control({ action: "pause" });
  step = (unit: "step" | "episode") => this.control({ action: "step", unit });

  setSpeed(speed: number | null) {
    this.speed.value = speed;
    if (this.playing) this.play();
  }

  /** Double the budget of a finished run, and go on. */
  lengthen = () =>
    this.withRun(async ({ id, spec }) => {
      const [request, changes] = doubled(this.request.value as Request, spec as Request);
      if (endsFrozen(spec as Request))
        return this.start({ ...(this.request.value as Request), ...changes });
      try {
        this.follower.follow(await call("POST", `runs/${id}/control`, { action: "set", changes }));
        this.request.value = request;
        this.play();
      } catch (error) {
        // Finished seeds cannot go on, but a longer run passes through the same moment.
        if ((error as Trouble).status !== 409) throw error;
        await this.launch(request, true, this.follower.view.value?.step);
      }
      if (this.own) this.showInAddress(request);
    });

  save = (name: string) =>
    this.withRun(async ({ id }) => {
      this.follower.run.value = await call<RunInfo>("PATCH", `runs/${id}`, { name });
      this.own = null;
      history.replaceState(null, "", `runs/${id}`);
    });

  discard() {
    if (this.own) call("DELETE", `runs/${this.own}`).catch(() => {});
  }

  /** Back should return to a stored run, but not to every position of a slider. */
  private showInAddress(request: Request) {
    history[pagePath() ? "pushState" : "replaceState"](null, "", addressOf(request));
  }

  private async loadCatalog(): Promise<Catalog> {
    for (let attempt = 0; !this.catalog.value; attempt++) {
      try {
        this.catalog.value = await call<Catalog>("GET", "catalog");
      } catch (error) {
        if (attempt === CONNECT_ATTEMPTS) throw error;
        this.trouble.value = (error as Error).message;
        await sleep(retryDelay(attempt));
        this.trouble.value = null;
      }
    }
    return this.catalog.value;
  }

  /** Returns false if a later start has overtaken this one. */
  private async launch(request: unknown, playing: boolean, step = 0): Promise<boolean> {
    const start = ++this.starts;
    this.isStarting.value = true;
    let run = await call<RunInfo>("POST", "runs?keep=false&speed=0", request).finally(() => {
      if (start === this.starts) this.isStarting.value = false;
    });
    if (step) run = await call("POST", `runs/${run.id}/control`, { action: "step", count: step });
    if (start !== this.starts) {
      await call("DELETE", `runs/${run.id}`);
      return false;
    }
    this.switchTo(run, true);
    if (playing && !isOver(run.status)) this.play();
    return true;
  }

  private switchTo(run: RunInfo, isOwn: boolean) {
    this.discard();
    this.commands = Promise.resolve();
    this.own = isOwn ? run.id : null;
    const [before, now] = [this.request.value, run.request as Request].map(
      (request) => request && algorithmOf(this.catalog.value as Catalog, request),
    );
    if (now && now.watch_speed !== before?.watch_speed && (before || !now.watch_speed)) {
      this.speed.value = now.watch_speed;
    }
    this.request.value = run.request as Request;
    this.follower.follow(run);
  }

  /** A run is a pure function of its spec, so one that the server forgot can be made again. */
  private async recover() {
    const [run, view] = [this.follower.run.value, this.follower.view.value];
    if (!run || run.id !== this.own) throw new Trouble("This run is no longer there.", 404);
    await this.launch(this.request.value, isPlaying(view?.status), view?.step);
  }

  /** One at a time, or the last position of a dragged slider might not be the last to arrive. */
  private control(command: object) {
    this.commands = this.commands.then(() =>
      this.withRun(async ({ id }) => {
        if (isOver(this.follower.status)) return;
        const run = await call<RunInfo>("POST", `runs/${id}/control`, command);
        if (id === this.follower.run.value?.id && !isOver(this.follower.status)) {
          this.follower.status = run.status;
        }
      }),
    );
    return this.commands;
  }

  private withRun(action: (run: RunInfo) => Promise<unknown>) {
    return this.attempt(async () => {
      const run = this.follower.run.value;
      if (!run) return;
      try {
        await action(run);
      } catch (error) {
        if (run.id !== this.follower.run.value?.id) return;
        if ((error as Trouble).status !== 404) throw error;
        await this.recover();
        await action(this.follower.run.value);
      }
    });
  }

  private async attempt(action: () => Promise<unknown>) {
    this.trouble.value = null;
    try {
      await action();
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      this.trouble.value = error.message;
    }
  }
}
