import { call, patiently, sendAndForget, Trouble } from "../api/client";
import type { RunInfo } from "../api/generated";
import { Follower } from "./follower";
import type { Request } from "./request";
import { isPast, isPlaying } from "./view";

export interface Origin {
  name: string;
  /** It goes before any name that the run has. */
  title?: string;
  parent: Branch | null;
  /** Whether it is an unkept run that this page made, and so may delete or make again. */
  isOwn: boolean;
  isFed?: boolean;
}

/** A run that the Lab holds: the one that it began with, or a fork. */
export class Branch extends Follower {
  private reviving: Promise<void> | null = null;
  private hasSought = false;

  constructor(
    run: RunInfo,
    readonly origin: Origin,
    protected readonly onTrouble: (message: string | null) => void,
  ) {
    super(run, origin.isFed);
  }

  get name() {
    return this.origin.title ?? this.run.value.name ?? this.origin.name;
  }

  /** As it is on show. */
  get present(): RunInfo {
    const seen = this.scene.value && this.view.value;
    return {
      ...this.run.value,
      ...seen?.progress,
      ...(seen && { step: seen.step }),
      status: this.status,
    };
  }

  /** What starts a new run with the settings that this one has come to. */
  get request() {
    return this.run.value.restart as Request;
  }

  /** The reply is a fork if the command changed the past. */
  control(command: { action: string } & Record<string, unknown>) {
    this.hasSought ||= command.action === "seek";
    return this.send("POST", "/control?keep=false", command);
  }

  /** It may have ended before that step. */
  seekOrEnd = (step: number) =>
    this.control({ action: "seek", step }).catch(async () =>
      this.control({ action: "seek", step: (await this.send("GET", "")).reached }),
    );

  async send(method: string, route: string, body?: object): Promise<RunInfo> {
    const ask = () => call<RunInfo>(method, `runs/${this.run.value.id}${route}`, body);
    await this.reviving;
    const run = await ask().catch(async (error: Trouble) => {
      if (error.status !== 404) throw error;
      await this.revive();
      return ask();
    });
    if (run.id === this.run.value.id) this.update(run);
    return run;
  }

  /** A stored run is not left rewound, or it would read as paused to everyone else. */
  release(mayReturn = false) {
    const [{ id }, view] = [this.run.value, this.view.value];
    this.hide();
    if (this.origin.isOwn && mayReturn) {
      sendAndForget("POST", `runs/${id}/control`, { action: "pause" });
    } else if (this.origin.isOwn) {
      this.origin.isOwn = false;
      sendAndForget("DELETE", `runs/${id}`);
    } else if (this.hasSought && view && isPast(view)) {
      const command = { action: "seek", step: view.progress.reached };
      sendAndForget("POST", `runs/${id}/control`, command);
    }
  }

  protected onGone() {
    this.revive().catch((error: Trouble) => this.onTrouble(error.message));
  }

  private revive() {
    this.reviving ??= this.makeAgain().finally(() => {
      this.reviving = null;
    });
    return this.reviving;
  }

  /** A run is a pure function of its spec, so one that the server forgot can be made again. */
  private async makeAgain() {
    if (!this.origin.isOwn) throw new Trouble("This run is no longer there.", 404);
    const lost = this.present;
    const { step, reached, speed } = lost;
    // The request keeps the address short, but only the spec holds what was changed on the way.
    const isChanged = (lost.spec.interventions as unknown[]).length > 0;
    const again = isChanged ? lost.spec : lost.request;
    let run = await patiently(
      () => call<RunInfo>("POST", "runs?keep=false&speed=0", again),
      this.onTrouble,
    );
    const order = (command: object) => call<RunInfo>("POST", `runs/${run.id}/control`, command);
    if (reached) run = await order({ action: "step", count: reached });
    if (step < reached) run = await order({ action: "seek", step });
    if (isPlaying(this.status)) run = await order({ action: "play", speed: speed ?? "max" });
    this.update(run);
  }
}
