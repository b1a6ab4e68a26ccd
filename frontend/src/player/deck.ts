/** Plays a tape, and takes the commands that a run on a server would. */

import { type Curves, type Film, type Moves, PROTOCOL, type RunInfo } from "../api/generated";
import type { Listener } from "../api/link";
import type { Tape } from "./tape";

export interface About {
  info: RunInfo;
  curves: Curves;
  film: Film | null;
  moves?: Moves;
  /** Its place in a comparison. */
  case?: number;
}

export interface Command {
  action: string;
  speed?: number | "max";
  count?: number;
  unit?: string;
  step?: number;
  episode?: number;
}

const FLAT_OUT_SECONDS = 4;

export class Deck {
  index = 0;
  private speed: number | null = null;
  private playing = 0;
  private readonly listeners = new Set<Listener>();

  constructor(
    readonly about: About,
    readonly tape: Tape,
  ) {}

  get info(): RunInfo {
    const { info } = this.about;
    const step = this.tape.steps[this.index] ?? 0;
    const status =
      this.index === this.tape.last ? info.status : this.playing ? "running" : "paused";
    const message = status === info.status ? info.message : null;
    const controls = ["play", "pause", "step", "seek"];
    return { ...info, step, status, message, controls, speed: this.speed };
  }

  follow(listener: Listener) {
    this.listeners.add(listener);
    const snapshot = () => ({ ...this.parts(), protocol: PROTOCOL, run: this.info });
    queueMicrotask(() => listener.hear({ ...snapshot(), type: "snapshot" }));
    return { subscribe() {}, close: () => this.listeners.delete(listener) };
  }

  control({ action, speed, count = 1, unit, step, episode }: Command): RunInfo {
    const { tape, index } = this;
    cancelAnimationFrame(this.playing);
    this.playing = 0;
    if (action === "play") this.play(speed === "max" ? null : (speed ?? this.speed));
    if (action === "seek") {
      this.index = episode ? tape.indexOfEpisode(episode) : tape.indexOfStep(step ?? 0);
    }
    if (action === "step") {
      this.index =
        unit === "episode"
          ? tape.indexOfEpisode((tape.episodes[index] ?? 0) + count)
          : Math.min(tape.last, Math.max(index + 1, tape.indexOfStep(this.info.step + count)));
    }
    this.show();
    return this.info;
  }

  private play(speed: number | null) {
    const [began, from] = [performance.now(), this.info.step];
    const pace = speed ?? this.about.info.reached / FLAT_OUT_SECONDS;
    const tick = () => {
      const before = this.index;
      this.index = this.tape.indexOfStep(from + (pace * (performance.now() - began)) / 1000);
      this.playing = this.index < this.tape.last ? requestAnimationFrame(tick) : 0;
      if (this.index !== before) this.show();
    };
    this.speed = speed;
    this.playing = requestAnimationFrame(tick);
  }

  private parts() {
    const { status, steps, episodes, seeds_done, reached, speed, message } = this.info;
    const progress = { steps, episodes, seeds_done, reached, speed, message };
    return { ...this.tape.at(this.index), curves: this.about.curves, status, progress };
  }

  private show() {
    for (const listener of this.listeners) listener.hear({ ...this.parts(), type: "frame" });
  }
}
