import { type Signal, signal } from "@preact/signals";
import { attempt, call, type Settings, tell } from "../api/client";
import type { CaseInfo, RunInfo } from "../api/generated";
import { Branch } from "../state/branch";
import { trainsNetwork } from "../state/request";
import type { Place } from "../state/session";
import { isOver } from "../state/view";

/** One live run for each variant, all on one transport. */
export class Troupe {
  readonly branches = signal<Branch[]>([]);
  readonly speed = signal<number | null>(10);
  readonly plays = signal(true);
  private commands: Promise<unknown> = Promise.resolve();
  /** By kind, the latest of the orders that only matter if nothing newer has come. */
  private readonly newest: Record<string, unknown> = {};
  private isDismissed = false;
  private isAsleep = false;
  /** Where the first runs begin. */
  firstStep = 0;

  constructor(private readonly trouble: Signal<string | null>) {}

  /** Put other runs on, at the step that the present ones had come to. */
  cast = (cases: () => Promise<CaseInfo[]>) => {
    this.isDismissed = false;
    return this.latest("cast", async () => {
      const before = this.branches.value;
      const step =
        before.length === 0
          ? this.firstStep
          : Math.max(0, ...before.map(({ view }) => view.value?.step ?? 0));
      // A preview that has been replaced is gone, and its successor is on its way.
      const found = await cases().catch(() => null);
      if (!found) return;
      const make = async ({ label, request }: CaseInfo, at: number) => {
        const run = await call<RunInfo>("POST", "runs?keep=false&speed=0", {
          ...request,
          seeds: 1,
        });
        const origin = { name: label, parent: null, isOwn: true };
        const branch = new Branch(run, origin, tell(this.trouble));
        branch.view.value = before[at]?.view.value ?? null;
        if (step && run.controls.includes("seek") && !trainsNetwork(run.spec))
          await branch.control({ action: "step", count: step });
        return branch;
      };
      const next = await Promise.all(found.map(make));
      this.branches.value = this.isDismissed ? [] : next;
      for (const branch of this.isDismissed ? [...before, ...next] : before) branch.release();
      if (this.isDismissed || this.isAsleep) return;
      for (const branch of next) branch.show();
      if (this.plays.value) this.play();
    });
  };

  dismiss() {
    this.isDismissed = true;
    for (const branch of this.branches.value) branch.release();
    this.branches.value = [];
  }

  /** `plays` stays as it is, for when it wakes. */
  sleep() {
    this.isAsleep = true;
    this.queue(() =>
      Promise.all(this.branches.value.map((each) => each.control({ action: "pause" }))),
    );
    for (const branch of this.branches.value) branch.hide();
  }

  wake() {
    if (!this.isAsleep) return;
    this.isAsleep = false;
    for (const branch of this.branches.value) branch.show();
    if (this.plays.value) this.play();
  }

  play = () => this.move({ action: "play", speed: this.speed.value ?? "max" });
  pause = () => this.move({ action: "pause" }).then(() => this.align());
  step = (unit: "step" | "episode", count = 1) => this.move({ action: "step", unit, count });
  back = () =>
    this.queue(async () => {
      await this.halt();
      const back = (branch: Branch) => branch.seekOrEnd(Math.max(0, branch.run.value.step - 1));
      await Promise.all(this.branches.value.map(back));
    });

  seek = (place: Place) =>
    this.latest("seek", async () => {
      await this.halt();
      if ("step" in place) return this.seekAll(place.step);
      return Promise.all(
        this.branches.value.map((each) => each.control({ action: "seek", ...place })),
      );
    });

  setSpeed(speed: number | null) {
    this.speed.value = speed;
    if (this.plays.value) this.play();
  }

  /** Runs that played apart are brought to the same step. */
  private align = () =>
    this.queue(async () => {
      const going = this.branches.value.filter(({ status }) => !isOver(status));
      if (going.length) await this.seekAll(Math.min(...going.map(({ run }) => run.value.step)));
    });

  private halt() {
    this.plays.value = false;
    return Promise.all(this.branches.value.map((branch) => branch.control({ action: "pause" })));
  }

  private seekAll = (step: number) =>
    Promise.all(this.branches.value.map((branch) => branch.seekOrEnd(step)));

  private move(command: { action: string } & Settings) {
    this.plays.value = command.action === "play";
    const going = () => this.branches.value.filter(({ status }) => !isOver(status));
    return this.queue(() => Promise.all(going().map((branch) => branch.control(command))));
  }

  private latest(kind: string, action: () => Promise<unknown>) {
    this.newest[kind] = action;
    return this.queue(async () => this.newest[kind] === action && action());
  }

  private queue(action: () => Promise<unknown>) {
    this.commands = this.commands.then(() => attempt(this.trouble, action));
    return this.commands;
  }
}
