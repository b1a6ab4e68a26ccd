/** The page that frames an embed: its messages, its slides, and whether it shows us at all. */

import { effect, signal } from "@preact/signals";
import type { Settings } from "../api/client";
import { isAwake, isTabShown, presents } from "../state/display";

export interface Order extends Settings {
  tdlab: string;
}

const DECK_KEYS: Record<string, number> = { PageUp: 33, PageDown: 34 };

export const tell = (message: Order) => parent !== window && parent.postMessage(message, "*");

export class Host {
  private readonly early: Order[] = [];
  private obey: ((order: Order) => void) | null = null;
  private readonly isInView = signal(false);
  private readonly isOnSlide = signal(true);

  /** Made before anything is awaited, so that no message is missed. */
  constructor() {
    addEventListener("message", (event) => this.hear(event));
    addEventListener("keydown", (event) => this.handOver(event), { capture: true });
    new IntersectionObserver((entries) => {
      this.isInView.value = Boolean(entries.at(-1)?.isIntersecting);
    }).observe(document.documentElement);
    effect(() => {
      isAwake.value = this.isInView.value && this.isOnSlide.value && isTabShown.value;
    });
  }

  serve(obey: (order: Order) => void) {
    this.obey = obey;
    for (const order of this.early.splice(0)) obey(order);
  }

  private hear({ source, data }: MessageEvent) {
    if (source !== parent || parent === window) return;
    if (data === "slide:start" || data === "slide:stop") {
      this.isOnSlide.value = data === "slide:start";
      if (!this.isOnSlide.value && document.hasFocus()) parent.focus();
    } else if (typeof data?.tdlab === "string") {
      if (this.obey) this.obey(data);
      else this.early.push(data);
    }
  }

  /** A frame that has the focus would swallow a clicker's keys. */
  private handOver(event: KeyboardEvent) {
    const code = DECK_KEYS[event.key];
    if (!code || presents.value || parent === window) return;
    event.preventDefault();
    // The next press would go to this frame too, even once the deck has unloaded it.
    parent.focus();
    tell({ tdlab: "key", key: event.key });
    // As reveal.js takes it.
    parent.postMessage(JSON.stringify({ method: "triggerKey", args: [code] }), "*");
  }
}

/** A frame keeps its name when a deck unloads it, and may have no storage. */
export const frameMemory = {
  read<Memory>(): Memory | null {
    const label = `tdlab ${location.href} `;
    return window.name.startsWith(label) ? JSON.parse(window.name.slice(label.length)) : null;
  },
  write(memory: object) {
    window.name = `tdlab ${location.href} ${JSON.stringify(memory)}`;
  },
};
