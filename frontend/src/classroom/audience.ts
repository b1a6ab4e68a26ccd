/** A phone's end of a live class: it follows the lecturer, or works on a copy of its own. */

import { effect, signal } from "@preact/signals";
import { attempt, call } from "../api/client";
import { retryDelay } from "../api/delays";
import type { Refusal, RunInfo } from "../api/generated";
import { dial } from "../api/link";
import { patched } from "../api/patches";
import type { Channel } from "../api/socket";
import { reloadWhenRestored } from "../leaving";
import { isTabShown } from "../state/display";
import { type FedState, feed } from "../state/feed";
import { CLASS_ENTRY, recall, remember } from "../state/memory";
import { Session } from "../state/session";
import { Tools } from "../state/tools";
import type { LayerName } from "../world/layers";

type State = FedState & { layer?: LayerName | null; is_held?: boolean };
type Message = Refusal | { type: "patches"; patches: unknown[] };

export class Audience {
  readonly following = new Tools(new Session(false));
  readonly own = signal<Tools | null>(null);
  readonly isTrying = signal(false);
  readonly isLost = signal(false);
  readonly isAsked = signal(false);
  readonly refusal = signal<string | null>(null);
  private state: State = {};

  constructor() {
    const { session } = this.following;
    attempt(session.trouble, () => session.loadCatalog()).then(() => this.resume());
    addEventListener("visibilitychange", () => this.memorise());
    addEventListener("pagehide", () => {
      this.memorise();
      this.own.value?.session.family.release(true);
    });
    reloadWhenRestored();
    effect(() => (isTabShown.value && !this.isTrying.value ? this.connect() : undefined));
  }

  /** Fork the moment on show. Earlier copies that were worked on stay, in the menu. */
  try = () =>
    attempt(this.following.session.trouble, async () => {
      const { run, step } = this.state;
      const fork = await call<RunInfo>("POST", `runs/${run?.id}/fork`, { step });
      const tools = this.own.value ?? this.newTools();
      const { family } = tools.session;
      tools.layer.value = this.following.layer.value;
      if (family.holdsWork) family.adopt(fork, null, "Copy");
      else tools.session.watch(fork, false, true);
      this.isTrying.value = true;
      this.memorise();
    });

  /** The copy waits, paused, for `isTrying` to be set again. */
  goBack = async () => {
    const { session } = this.own.value as Tools;
    this.isTrying.value = false;
    this.memorise();
    await session.pause();
    for (const branch of session.family.branches.value) branch.hide();
  };

  goOn = () => {
    this.own.value?.session.family.showOnlyThePair();
    this.isTrying.value = true;
  };

  private newTools() {
    const tools = new Tools(new Session(false));
    tools.session.catalog.value = this.following.session.catalog.value;
    [this.own.value, this.isTrying.value] = [tools, true];
    return tools;
  }

  private memorise() {
    const family = this.own.value?.session.family.remembered(true);
    if (family) remember(CLASS_ENTRY, { ...family, isAside: !this.isTrying.value }, false);
  }

  private resume() {
    const family = recall(CLASS_ENTRY);
    if (!family) return;
    const { session } = this.newTools();
    session.family.restore(family);
    this.isTrying.value = !family.isAside;
    if (family.isAside) for (const branch of session.family.branches.value) branch.hide();
  }

  /** Returns what disconnects it. */
  private connect() {
    let socket: Channel;
    let retry: ReturnType<typeof setTimeout> | undefined;
    const open = (attempts: number) => {
      let [state, failures] = [{} as State, attempts];
      socket = dial("class/stream");
      socket.onmessage = ({ data }) => {
        const message: Message = JSON.parse(data);
        const isFinal = message.type === "error" && message.field === "token";
        if (isFinal) socket.onclose = null;
        if (message.type === "error") this.refusal.value = `${message.cause} ${message.fix}`;
        else {
          [state, failures] = [message.patches.reduce<State>(patched, state), 0];
          this.show(state);
        }
      };
      socket.onclose = () => {
        this.isLost.value = true;
        retry = setTimeout(open, retryDelay(failures), failures + 1);
      };
    };
    open(0);
    return () => {
      clearTimeout(retry);
      socket.onclose = socket.onmessage = null;
      socket.close();
    };
  }

  private show(state: State) {
    const { layer, is_held = false, ...parts } = state;
    this.isAsked.value = is_held;
    const before = this.state;
    [this.state, this.isLost.value, this.refusal.value] = [state, false, null];
    if (layer !== before.layer) this.following.layer.value = layer ?? null;
    feed(this.following.session, parts, before);
  }
}
