/** The lecturer's end of a live class: it tells the server which run the phones are to follow. */

import { computed, effect, type Signal, signal } from "@preact/signals";
import { attempt, call, type Trouble } from "../api/client";
import type { ShareInfo, ShareList } from "../api/generated";
import type { Tools } from "../state/tools";
import { storage } from "../storage";
import { partFor } from "../world/layers";

const HEAD_COUNT_MILLISECONDS = 2000;

/** One link of a kind serves all term, until it is revoked. */
export async function standingLink(kind: "class" | "homework"): Promise<ShareInfo> {
  const { shares } = await call<ShareList>("GET", "shares");
  return shares.find((share) => share.kind === kind) ?? call("POST", "shares", { kind });
}

export class Lectern {
  readonly share = signal<ShareInfo | null>(null);
  readonly trouble: Signal<string | null>;
  private readonly showing = computed(() => {
    const { session, layer, quiz } = this.tools;
    const part = layer.value && partFor(layer.value);
    const run = session.branch?.run.value.id;
    return JSON.stringify({ run, layer: layer.value, part, is_held: quiz.isAsking.value });
  });
  /** The run that the server was last told of. */
  private told: string | null = null;
  private telling: Promise<unknown> = Promise.resolve();

  /** The tab in which a class was last started leads it. */
  constructor(
    private readonly tools: Tools,
    readonly opensAtOnce: boolean,
  ) {
    this.trouble = tools.session.trouble;
    tools.quiz.beforeAsking = () => this.telling;
    const id = computed(() => this.share.value?.id);
    effect(() => void (id.value && this.showing.value && this.tell()));
    id.subscribe((each) => {
      tools.session.entry.isFollowed = Boolean(each);
    });
    setInterval(() => this.look(), HEAD_COUNT_MILLISECONDS);
    if (opensAtOnce || storage("sessionStorage")?.getItem("class")) this.start();
  }

  start = async () => {
    const share = await standingLink("class").catch((error: Trouble) => {
      this.trouble.value = error.message;
    });
    if (!share) return;
    this.share.value = share;
    storage("sessionStorage")?.setItem("class", "on");
  };

  /** The phones wait. With `revokes`, they are turned away and the next class has a new link. */
  end = (revokes: boolean) =>
    attempt(this.trouble, async () => {
      const path = `shares/${this.share.value?.id}`;
      this.leave();
      await this.telling;
      await (revokes ? call("DELETE", path) : call("PUT", `${path}/showing`, {}));
    });

  private leave() {
    this.share.value = this.told = null;
    storage("sessionStorage")?.removeItem("class");
  }

  private tell() {
    this.inTurn((path) => this.put(path));
  }

  /** Count heads, give way to another tab, and bring a restarted server up to date. */
  private look = () =>
    this.inTurn(async (path) => {
      const share = await call<ShareInfo>("GET", path).catch((error: Trouble) => {
        if (error.status === 404) this.leave();
        throw error;
      });
      if (share.showing && this.told && share.showing !== this.told) {
        this.leave();
        this.trouble.value = "The class now follows another tab. Press Class to lead it from here.";
      } else if (share.showing !== JSON.parse(this.showing.peek()).run) return this.put(path);
      return share;
    });

  private async put(path: string) {
    const share = await call<ShareInfo>("PUT", `${path}/showing`, JSON.parse(this.showing.peek()));
    this.told = share.showing;
    return share;
  }

  /** What fails is tried again with the next head count. */
  private inTurn(ask: (path: string) => Promise<ShareInfo>) {
    this.telling = this.telling.then(async () => {
      const id = this.share.peek()?.id;
      const share = id && (await ask(`shares/${id}`).catch(() => null));
      if (share && this.share.peek()) this.share.value = share;
    });
  }
}
