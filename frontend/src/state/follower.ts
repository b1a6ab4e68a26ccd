import { batch, signal } from "@preact/signals";
import { call, sleep } from "../api/client";
import { type Api, PROTOCOL, type RunInfo } from "../api/generated";
import { type Part, type Source, socketSource } from "../api/socket";
import { advance, VIEW_PARTS, type View } from "./view";

const USUAL_PARTS: Part[] = [...VIEW_PARTS, "network"];

export type Connection = "waiting" | "live" | "lost" | "ended";

/** Keeps the latest view of one run at a time. The old view stays until the new one comes. */
export class Follower {
  readonly run = signal<RunInfo | null>(null);
  readonly view = signal<View | null>(null);
  readonly connection = signal<Connection>("waiting");
  /** As last heard, which may be before there is a view. */
  status: RunInfo["status"] | null = null;
  private source: Source | null = null;
  private parts = USUAL_PARTS;
  private undrawn: View | null = null;
  private drawing = 0;

  constructor(
    private readonly onGone: () => void,
    private readonly onTrouble: (message: string) => void,
  ) {}

  follow(run: RunInfo) {
    this.source?.close();
    this.status = run.status;
    this.run.value = run;
    this.connection.value = "waiting";
    this.source = socketSource(run.id, this.parts, {
      hear: (message) => this.hear(message),
      lost: () => {
        this.connection.value = "lost";
      },
    });
    this.askWhyItWaits(this.source, run.id);
  }

  /** TD errors are as large as the values, so they are fetched only while on show. */
  showTdErrors(shown: boolean) {
    if (shown === this.parts.includes("td_error")) return;
    this.parts = shown ? [...USUAL_PARTS, "td_error"] : USUAL_PARTS;
    this.source?.subscribe(this.parts);
    if (shown && this.connection.value === "ended" && this.run.value) this.follow(this.run.value);
  }

  private async askWhyItWaits(source: Source, id: string) {
    const waits = () => this.source === source && this.connection.value === "waiting";
    await sleep(500);
    while (waits()) {
      const run = await call<RunInfo>("GET", `runs/${id}`).catch(() => null);
      if (run && waits()) this.run.value = run;
      await sleep(500);
    }
  }

  private hear(message: Api["message"]) {
    if (message.type === "error") {
      this.connection.value = "ended";
      return message.field === "id" ? this.onGone() : this.onTrouble(message.detail);
    }
    if (message.type === "snapshot" && message.protocol !== PROTOCOL) {
      this.source?.close();
      this.connection.value = "ended";
      return this.onTrouble("The server has been upgraded. Reload the page to go on.");
    }
    this.status = message.status ?? this.status;
    batch(() => {
      if (message.type !== "frame") this.run.value = message.run;
      this.connection.value = message.type === "end" ? "ended" : "live";
    });
    if (message.type === "end") return;
    this.undrawn = advance(this.undrawn, message);
    this.drawing ||= requestAnimationFrame(() => {
      this.drawing = 0;
      this.view.value = this.undrawn;
    });
  }
}
