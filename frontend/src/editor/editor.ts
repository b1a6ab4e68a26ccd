import { computed, effect, signal } from "@preact/signals";
import type { Settings } from "../api/client";
import type { Grid, Scene } from "../api/generated";
import { isRamp, type Request } from "../state/request";
import type { Session } from "../state/session";
import {
  type Brush,
  type Drawing,
  isOneOf,
  PAYING_BRUSHES,
  painted,
  replacing,
  sizeOf,
} from "./drawing";

const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

/** A world of another size keeps the method's settings, but takes a budget that suits it. */
function afresh({ agent, gamma, seed, seeds, random_starts }: Request): Settings {
  const fitting = Object.entries(agent).filter(([, to]) => !Array.isArray(to) && !isRamp(to));
  return { agent: Object.fromEntries(fitting), gamma, seed, seeds, random_starts };
}

/** Turns strokes into changes of the run, and remembers the way back. */
export class Editor {
  readonly brush = signal<Brush>("wall");
  readonly amounts = signal({ terminal: 1, reward: 1, cliff: -100 });
  /** The cells that have been touched, until the server shows what became of them. */
  readonly stroke = signal<number[]>([]);
  readonly earlier = signal<Drawing[]>([]);
  readonly later = signal<Drawing[]>([]);
  /** The last one sent, so that a quick second stroke builds on the first. */
  private readonly draft = signal<Drawing | null>(null);
  private unanswered = 0;
  private isStroking = false;
  readonly drawing = computed((): Drawing | null => {
    const [scene, draft] = [this.scene.value, this.draft.value];
    const policy = (scene?.settings as Request | undefined)?.agent.policy;
    return draft ?? (scene?.grid ? { grid: scene.grid, policy } : null);
  });
  private readonly scene = computed(() => this.session.branch?.view.value?.scene);

  constructor(private readonly session: Session) {
    effect(() => {
      if (!this.scene.value) return;
      if (!this.unanswered) this.draft.value = null;
      if (!this.isStroking) this.stroke.value = [];
    });
  }

  touch(cells: number[]) {
    this.stroke.value = [...new Set([...(this.isStroking ? this.stroke.value : []), ...cells])];
    this.isStroking = true;
  }

  async lift() {
    const [drawing, brush, stroke] = [this.drawing.value, this.brush.value, this.stroke.value];
    if (!this.isStroking || !drawing) return;
    this.isStroking = false;
    const amount = isOneOf(PAYING_BRUSHES, brush) ? this.amounts.value[brush] : 0;
    const next = painted(drawing, stroke, brush, amount, this.scene.value as Scene);
    if (!(await this.apply(next)) && !this.isStroking) this.stroke.value = [];
  }

  /** Resolves to whether anything changed. */
  async apply(next: Drawing): Promise<boolean> {
    const present = this.drawing.value;
    if (!present || same(present, next) || !(await this.send(present, next))) return false;
    this.earlier.value = [...this.earlier.value, present];
    this.later.value = [];
    return true;
  }

  undo = () => this.travel(this.earlier, this.later);
  redo = () => this.travel(this.later, this.earlier);

  forget() {
    this.earlier.value = [];
    this.later.value = [];
  }

  private travel(from: Editor["earlier"], to: Editor["earlier"]) {
    const [present, next] = [this.drawing.value, from.value.at(-1)];
    if (!present || !next) return;
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, present];
    this.send(present, next);
  }

  private async send(present: Drawing, next: Drawing): Promise<boolean> {
    const { session } = this;
    const settings = this.scene.value?.settings as Request;
    const policy = "policy" in settings.agent ? { policy: next.policy ?? null } : {};
    const anew = (base: Settings) =>
      ({
        ...base,
        env: { grid: next.grid },
        agent: { ...(base.agent as object), ...policy },
      }) as Request;
    const env = { grid: replacing(present.grid, next.grid) as Grid };
    const changes = {
      ...(!same(present.grid, next.grid) && { env }),
      ...(!same(present.policy, next.policy) && { agent: policy }),
    };
    this.draft.value = next;
    this.unanswered++;
    const isTaken = await (same(sizeOf(present.grid), sizeOf(next.grid))
      ? session.change(changes, () => anew({ ...settings, interventions: null }))
      : session.startAfresh(anew(afresh(settings))));
    this.unanswered--;
    if (!isTaken) this.draft.value = null;
    return isTaken;
  }
}
