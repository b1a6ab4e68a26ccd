/** The moments of a recorded run, each held as a patch of the one before. */

import type { Frame, History, Outcome, Policies, ValueMap } from "../api/generated";
import { patched } from "../api/patches";
import { sum } from "../numbers";

export type Recorded = Required<Pick<Frame, "step" | "latest" | "values" | "visits">> &
  Omit<Frame, "type"> & { outcomes: Outcome[][]; policies?: Policies[]; map?: ValueMap };

const WHOLE_EVERY = 64;
const HISTORY_POINTS = 128;

export class Tape {
  readonly steps: number[] = [];
  /** How many had finished at each moment. */
  readonly episodes: number[] = [];
  private readonly patches: unknown[];
  private readonly wholes: Recorded[] = [];

  constructor(lines: string) {
    this.patches = JSON.parse(`[${lines.trimEnd().replaceAll("\n", ",")}]`);
    let moment = {} as Recorded;
    for (const [index, patch] of this.patches.entries()) {
      moment = patched(moment, patch);
      if (index % WHOLE_EVERY === 0) this.wholes.push(moment);
      this.steps.push(moment.step ?? 0);
      this.episodes.push(moment.latest?.episode ?? 0);
    }
  }

  get last() {
    return this.steps.length - 1;
  }

  at(index: number): Recorded {
    const first = index - (index % WHOLE_EVERY);
    const whole = this.wholes[first / WHOLE_EVERY] as Recorded;
    return this.patches.slice(first + 1, index + 1).reduce<Recorded>(patched, whole);
  }

  /** The last moment up to a step. */
  indexOfStep = (step: number) =>
    Math.max(
      0,
      this.steps.findLastIndex((each) => each <= step),
    );

  /** The first moment by which an episode has ended. */
  indexOfEpisode(episode: number) {
    const index = this.episodes.findIndex((each) => each >= episode);
    return index < 0 ? this.last : index;
  }

  history(state: number, index: number): History {
    const count = Math.min(HISTORY_POINTS, this.last) || 1;
    const moments = Array.from({ length: count + 1 }, (_, at) =>
      this.at(Math.round((at * this.last) / count)),
    );
    return {
      step: moments.map(({ step }) => step ?? 0),
      v: moments.map(({ values }) => values?.v[state] ?? null),
      q: moments[0]?.values?.q ? moments.map(({ values }) => values?.q?.[state] ?? []) : null,
      visits: moments.map(({ visits }) => sum(visits?.[state])),
      outcomes: this.at(index).outcomes[state] ?? [],
      policies: this.at(index).policies?.[state] ?? null,
    };
  }
}
