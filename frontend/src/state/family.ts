import { batch, computed, signal } from "@preact/signals";
import { Trouble } from "../api/client";
import type { RunInfo } from "../api/generated";
import { Branch } from "./branch";
import type { Remembered } from "./memory";
import { type Request, worldId } from "./request";
import { isOver, isPlaying, type View } from "./view";

/** A run and its forks. One is in hand, and its twin is shown beside it at the same step. */
export class Family {
  readonly branches = signal<Branch[]>([]);
  readonly current = signal<Branch | null>(null);
  readonly isPaired = signal(true);
  /** The parent of the one in hand, or else its latest fork. */
  readonly twin = computed(() => {
    const current = this.current.value;
    if (!current || !this.isPaired.value) return null;
    const isChild = ({ origin }: Branch) => origin.parent === current;
    return current.origin.parent ?? this.branches.value.findLast(isChild) ?? null;
  });
  /** It stays on show until the next twin has a view. */
  private formerTwin: View | null = null;
  private mirroring: "idle" | "busy" | "again" = "idle";

  constructor(private readonly onTrouble: (message: string | null) => void) {}

  /** Let go of every run, and begin with this one. */
  found(run: RunInfo, isOwn: boolean, parentRun: RunInfo | null = null, isFed = false) {
    this.release();
    this.formerTwin = this.twin.value?.view.value ?? null;
    const make = (each: RunInfo, name: string, parent: Branch | null, own: boolean) =>
      new Branch(each, { name, parent, isOwn: own, isFed }, this.onTrouble);
    const parent = parentRun && make(parentRun, "Parent", null, false);
    const branch = make(run, parent ? "Fork 1" : "Original", parent, isOwn);
    this.take(branch, parent ? [parent, branch] : [branch]);
  }

  /** Stand another run beside the only one, and give each a title. */
  setBeside(run: RunInfo, [title, otherTitle]: string[]) {
    const current = this.current.value as Branch;
    const origin = { ...current.origin, title: otherTitle };
    const other = new Branch(run, origin, this.onTrouble);
    other.view.value = this.formerTwin;
    Object.assign(current.origin, { parent: other, title });
    this.current.value = null;
    this.take(current, [other, current]);
  }

  /** Whether there is more to it than its address can bring back. */
  get holdsWork() {
    const { spec } = this.current.value?.run.value ?? {};
    const isDrawn =
      spec && (worldId(spec as Request) === null || Array.isArray((spec as Request).agent.policy));
    return (
      this.branches.value.length > 1 || isDrawn || Boolean((spec?.interventions as [])?.length)
    );
  }

  /** Unless `always`, it is null where the address alone would do. */
  remembered(always: boolean): Remembered | null {
    const [all, current] = [this.branches.value, this.current.value];
    const isWorthIt =
      always || this.holdsWork || (current?.status === "paused" && current.present.step > 0);
    if (!current || !isWorthIt || !all.some(({ origin }) => origin.isOwn)) return null;
    const branches = all.map(({ present: run, origin: { name, parent, isOwn } }) => ({
      run,
      name,
      isOwn,
      parent: parent ? all.indexOf(parent) : -1,
    }));
    return { branches, current: all.indexOf(current) };
  }

  /** The runs that the server has forgotten are made again as they are shown. */
  restore(family: Remembered) {
    this.release();
    const branches: Branch[] = [];
    for (const { run, parent, ...origin } of family.branches) {
      const paused = { ...run, status: "paused" as const };
      branches.push(
        new Branch(paused, { ...origin, parent: branches[parent] ?? null }, this.onTrouble),
      );
    }
    this.take(branches[family.current] as Branch, branches);
  }

  adopt(fork: RunInfo, parent: Branch | null, kind = "Fork") {
    const branches = this.branches.value;
    const origin = { name: `${kind} ${branches.length}`, parent, isOwn: true };
    const branch = new Branch(fork, origin, this.onTrouble);
    this.isPaired.value = true;
    this.take(branch, [...branches, branch]);
  }

  take(branch: Branch, branches = this.branches.value) {
    branch.view.value ??= this.current.value?.view.value ?? null;
    batch(() => {
      this.branches.value = branches;
      this.current.value = branch;
    });
    this.showOnlyThePair();
  }

  clear() {
    this.release();
    [this.branches.value, this.current.value] = [[], null];
  }

  pair(isPaired: boolean) {
    this.isPaired.value = isPaired;
    this.showOnlyThePair();
    this.mirror();
  }

  release(mayReturn = false) {
    for (const branch of this.branches.value) branch.release(mayReturn);
  }

  /** Have the twin do as the one in hand does. It never holds the one in hand up. */
  async mirror() {
    if (this.mirroring !== "idle") {
      this.mirroring = "again";
      return;
    }
    do {
      this.mirroring = "busy";
      await this.catchUp().catch((error) => {
        if (!(error instanceof Trouble)) throw error;
      });
    } while ((this.mirroring as string) === "again");
    this.mirroring = "idle";
  }

  private async catchUp() {
    const [current, twin] = [this.current.value, this.twin.value];
    if (!current || !twin) return;
    const { step, speed, status } = await current.send("GET", "");
    await twin.seekOrEnd(step);
    if (isPlaying(status) && !isOver(twin.status)) {
      await twin.control({ action: "play", speed: speed ?? "max" });
    }
  }

  showOnlyThePair() {
    for (const branch of this.branches.value) {
      if (branch === this.current.value || branch === this.twin.value) branch.show();
      else {
        branch.hide();
        if (isPlaying(branch.status)) branch.control({ action: "pause" }).catch(() => {});
      }
    }
  }
}
