/** Runs an embed: it starts when first seen, rests while out of view, and obeys its host. */

import { computed, effect, signal, untracked } from "@preact/signals";
import type { ComponentChild } from "preact";
import { attempt, loadCatalog, Trouble } from "../api/client";
import type { Catalog } from "../api/generated";
import { reloadWhenRestored } from "../leaving";
import { isAwake } from "../state/display";
import { dark } from "../state/theme";
import { episodeOf, type View } from "../state/view";
import type { Act } from "./acts";
import { frameMemory, type Host, type Order, tell } from "./host";
import { applyOptions, asksForDark } from "./options";
import { carryOut } from "./orders";

const settingNames = (catalog: Catalog) =>
  [catalog, ...catalog.algorithms, ...catalog.worlds, ...catalog.features].flatMap(({ settings }) =>
    settings.map(({ name }) => name),
  );

const stateOf = (view: View) => ({
  step: view.step,
  episode: episodeOf(view),
  status: view.status,
  values: view.values,
  move: view.latest.move,
  update: view.latest.update,
  settings: view.scene.settings,
});

export interface Subject {
  act: Act;
  title: string | null;
  query: Record<string, string>;
  /** Whether there is no engine to ask. */
  isHanded?: boolean;
  /** What shows it, if not the Lab or Compare. */
  page?: ComponentChild;
}

export class Reader {
  readonly subject = signal<Subject | null>(null);
  /** Why there is nothing to show. */
  readonly trouble = signal<string | null>(null);
  private readonly isHeard = signal(false);
  private started: Promise<boolean> | null = null;
  private orders: Promise<unknown> = Promise.resolve();
  private readonly memory = frameMemory.read<{ key: string; act?: unknown }>();

  /** `find` is given the guest's key, which an unloaded frame comes back with. */
  constructor(
    host: Host,
    private readonly key: string,
    private readonly find: (key: string) => Promise<Subject>,
  ) {
    this.key = this.memory?.key ?? key;
    effect(() => {
      const isShown = isAwake.value;
      untracked(() => (isShown ? this.wake() : this.sleep()));
    });
    addEventListener("pagehide", () => {
      this.remember();
      this.subject.value?.act.release();
    });
    reloadWhenRestored();
    const trouble = computed(() => this.trouble.value ?? this.subject.value?.act.trouble.value);
    trouble.subscribe((message) => message && tell({ tdlab: "error", message }));
    effect(() => {
      const states = this.isHeard.value ? (this.subject.value?.act.views.map(stateOf) ?? []) : [];
      if (states[0]) tell({ tdlab: "frame", ...states[0], runs: states });
    });
    host.serve((order) => {
      this.orders = this.orders.then(() => this.obey(order));
    });
    tell({ tdlab: "ready" });
  }

  private start() {
    this.started ??= attempt(this.trouble, async () => {
      const subject = await this.find(this.key);
      const catalog = subject.isHanded || subject.page ? null : await loadCatalog(this.trouble);
      dark.value = asksForDark(subject.query.theme);
      const options = applyOptions(
        subject.query,
        subject.act.panels,
        catalog ? settingNames(catalog) : [],
      );
      const title = options.title ?? subject.title;
      if (title) document.title = title;
      await subject.act.start(options, this.memory?.act);
      this.subject.value = { ...subject, title };
      if (!isAwake.value) subject.act.sleep();
    });
    return this.started;
  }

  private wake() {
    if (this.started) this.subject.value?.act.wake();
    else this.start();
  }

  private sleep() {
    this.subject.value?.act.sleep();
    this.remember();
  }

  private remember() {
    const act = this.subject.value?.act;
    if (act) frameMemory.write({ key: this.key, act: act.memory() });
  }

  private async obey(order: Order) {
    if (order.tdlab === "listen") this.isHeard.value = true;
    else if (await this.start()) {
      const { act } = this.subject.value as Subject;
      act.wake();
      await carryOut(act, order).catch((error) => {
        if (!(error instanceof Trouble)) throw error;
        tell({ tdlab: "error", message: error.message });
      });
      if (!isAwake.value) act.sleep();
    }
  }
}
