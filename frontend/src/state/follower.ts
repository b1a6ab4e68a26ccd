import { batch, computed, type Signal, signal } from "@preact/signals";
import { call } from "../api/client";
import { sleep } from "../api/delays";
import { type Api, PROTOCOL, type RunInfo } from "../api/generated";
import { link, type Part, type Source } from "../api/link";
import type { Request } from "./request";
import { advance, VIEW_PARTS, type View } from "./view";

const USUAL_PARTS: Part[] = [...VIEW_PARTS, "network", "halves", "linear"];

export type Connection = "waiting" | "live" | "lost" | "ended";

/** Keeps the latest view of one run. */
export abstract class Follower {
  readonly run: Signal<RunInfo>;
  /** Until its own first view comes, this is that of the run which it took over from. */
  readonly view = signal<View | null>(null);
  readonly connection = signal<Connection>("waiting");
  readonly scene = computed(() => {
    const view = this.view.value;
    return view?.run === this.run.value.id ? view.scene : null;
  });
  /** Those in force at the moment on show. */
  readonly settings = computed(
    () => (this.scene.value?.settings ?? this.run.value.spec) as Request,
  );
  /** As last heard, which may be before there is a view. */
  status: RunInfo["status"];
  private source: Source | null = null;
  private isShown = false;
  private parts = USUAL_PARTS;
  private undrawn: View | null = null;
  private drawing = 0;

  /** One that `isFed` opens no stream: its messages are given to `hear`. */
  constructor(
    run: RunInfo,
    private readonly isFed = false,
  ) {
    this.run = signal(run);
    this.status = run.status;
  }

  protected abstract onGone(): void;
  protected abstract onTrouble(message: string | null): void;

  show() {
    if (this.isShown) return;
    this.isShown = true;
    if (!this.isFed) this.connection.value = "waiting";
    this.connect();
  }

  hide() {
    this.isShown = false;
    this.source?.close();
    this.source = null;
  }

  /** A stream closes when its run ends, but a rewind or a change brings the run back. */
  update(run: RunInfo) {
    const isOther = run.id !== this.run.value.id;
    this.status = run.status;
    this.run.value = run;
    if (this.isShown && (isOther || !this.source)) this.connect();
  }

  /** Some parts are as large as the values, so they are fetched only while on show. */
  alsoShow(shown: Part | undefined) {
    if (shown === this.parts[USUAL_PARTS.length]) return;
    this.parts = shown ? [...USUAL_PARTS, shown] : USUAL_PARTS;
    if (this.source) this.source.subscribe(this.parts);
    else if (shown && this.isShown) this.connect();
  }

  private connect() {
    if (this.isFed) return;
    this.source?.close();
    this.source = link.follow(this.run.value.id, this.parts, {
      hear: (message) => this.hear(message),
      lost: () => {
        this.connection.value = "lost";
      },
    });
    this.askWhyItWaits(this.source);
  }

  private ask = () => call<RunInfo>("GET", `runs/${this.run.value.id}`).catch(() => null);

  private async askWhyItWaits(source: Source) {
    const waits = () => this.source === source && this.connection.value === "waiting";
    await sleep(500);
    while (waits()) {
      const run = await this.ask();
      if (run && waits()) this.run.value = run;
      await sleep(500);
    }
  }

  /** The reply to a command may have overtaken the end of the stream. */
  private async checkEnding({ status, step }: RunInfo) {
    const run = await this.ask();
    if (run && !this.source && (run.status !== status || run.step !== step)) this.update(run);
  }

  hear(message: Api["message"]) {
    // What failed while the connection was lost is no longer news.
    if (this.connection.value === "lost") this.onTrouble(null);
    const isStale = message.type === "snapshot" && message.protocol !== PROTOCOL;
    if (message.type === "error" || isStale) {
      this.source?.close();
      this.source = null;
      this.connection.value = "ended";
      if (message.type !== "error")
        return this.onTrouble("The server has been upgraded. Reload the page to go on.");
      return message.field === "id"
        ? this.onGone()
        : this.onTrouble(message.detail.replace("token: ", ""));
    }
    this.status = message.status ?? this.status;
    batch(() => {
      if (message.type !== "frame") this.run.value = message.run;
      this.connection.value = message.type === "end" ? "ended" : "live";
    });
    if (message.type === "end") {
      this.source = null;
      this.checkEnding(message.run);
      return;
    }
    this.undrawn = advance(this.undrawn, message);
    // Someone is waiting for a new scene, and those are too rare to pile up.
    if (message.scene && message.scene !== this.view.value?.scene) this.view.value = this.undrawn;
    this.drawing ||= requestAnimationFrame(() => {
      this.drawing = 0;
      this.view.value = this.undrawn;
    });
  }
}
