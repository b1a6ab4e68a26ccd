// Generated from the Python messages by `make generate`. Edit those instead.

export interface Api {
  message: Snapshot | Frame | End | Refusal;
  part:
    | "step"
    | "status"
    | "values"
    | "td_error"
    | "returns"
    | "visits"
    | "greedy"
    | "latest"
    | "curves"
    | "progress"
    | "scene";
  catalog: Catalog;
  page: RunPage;
}
export interface Snapshot {
  step?: number | null;
  status?: ("queued" | "running" | "paused" | "finished" | "stopped" | "diverged" | "failed") | null;
  values?: Values | null;
  td_error?: TdError | null;
  /**
   * The returns of the episodes that this viewer has not been sent yet.
   */
  returns?: (number | null)[] | null;
  /**
   * The number, from 1, of the episode that `returns` starts with.
   */
  first_episode?: number | null;
  /**
   * How often each value has been updated.
   */
  visits?: number[][] | null;
  /**
   * The best actions in each state, as bits; found before rounding.
   */
  greedy?: number[] | null;
  latest?: Latest | null;
  /**
   * Left out when unchanged.
   */
  curves?: Curves | null;
  progress?: Progress | null;
  /**
   * Sent once.
   */
  scene?: Scene | null;
  type: "snapshot";
  protocol: number;
  run: RunInfo;
}
export interface Values {
  /**
   * By state; null for walls. For control methods it is max Q.
   */
  v: (number | null)[];
  /**
   * By state and action; null for prediction methods.
   */
  q: ((number | null)[] | null)[] | null;
}
export interface TdError {
  latest: number | null;
  /**
   * The last error of each value, by state and action (one column for V); null before any.
   */
  table: ((number | null)[] | null)[];
}
export interface Latest {
  /**
   * Where the next move starts.
   */
  state: number;
  /**
   * The number of finished episodes.
   */
  episode: number;
  move: Move | null;
  update: Update | null;
}
export interface Move {
  state: number;
  action: number;
  reward: number;
  next_state: number;
  terminated: boolean;
  truncated: boolean;
  /**
   * The random number that was compared with ε; null under a fixed policy.
   */
  draw: number | null;
  epsilon: number | null;
  /**
   * How many actions were equally best; 0 if the action was not chosen greedily.
   */
  ties: number;
}
export interface Update {
  step: number;
  state: number;
  /**
   * The action whose value changed; 0 for V.
   */
  column: number;
  old: number | null;
  new: number | null;
  alpha: number;
  target: number | null;
  /**
   * What the next state counted for; null where the target is a whole return.
   */
  next_value: number | null;
  next_action: number | null;
}
export interface Curves {
  /**
   * Episodes a bucket.
   */
  width: number;
  /**
   * The middle of each bucket.
   */
  episode: number[];
  /**
   * How many episodes each bucket holds, over all its seeds.
   */
  count: number[];
  series: {
    [k: string]: Series;
  };
}
export interface Series {
  mean: (number | null)[];
  min: (number | null)[];
  max: (number | null)[];
}
export interface Progress {
  /**
   * Steps taken, summed over the seeds.
   */
  steps: number;
  /**
   * Episodes finished, summed over the seeds.
   */
  episodes: number;
  seeds_done: number;
  /**
   * Steps a second; null is flat out.
   */
  speed: number | null;
  /**
   * Why the run is waiting, or why it ended early.
   */
  message: string | null;
}
/**
 * What stays the same throughout a run.
 */
export interface Scene {
  picture: GridPicture | ChainPicture | TaxiPicture;
  states: string[];
  actions: string[];
  gamma: number;
  method: Method;
  truths: Truth[];
}
export interface GridPicture {
  kind: "grid";
  /**
   * One character a cell: . floor, # wall, S start, T terminal, C cliff.
   */
  rows: string[];
  /**
   * What a terminal or a cliff pays, by state.
   */
  payouts: {
    [k: string]: number;
  };
  wind: number[];
}
export interface ChainPicture {
  kind: "chain";
  start: number;
  /**
   * What the terminals at the two ends pay, by state.
   */
  payouts: {
    [k: string]: number;
  };
}
/**
 * State = ((row × size + column) × (stands + 1) + passenger) × stands + destination.
 */
export interface TaxiPicture {
  kind: "taxi";
  size: number;
  /**
   * The cell of each stand, by its letter, in the order of their numbers.
   */
  stands: {
    [k: string]: number;
  };
  /**
   * The cells that have a fence on their right.
   */
  fences: number[];
}
export interface Method {
  title: string;
  equation: string;
  worked: string;
  error_name: string;
}
export interface Truth {
  /**
   * By state; null for walls. For control methods it is max Q.
   */
  v: (number | null)[];
  /**
   * By state and action; null for prediction methods.
   */
  q: ((number | null)[] | null)[] | null;
  /**
   * The series that measures the estimate against this.
   */
  curve: string;
  symbol: string;
  label: string;
  /**
   * The policy's actions in each state, as bits.
   */
  greedy: number[];
  undefined: Undefined[];
  /**
   * The least and greatest value that the agent can meet.
   */
  scale: number[];
  return_label: string;
  /**
   * The policy's mean undiscounted return within the time limit.
   */
  expected_return: number | null;
}
export interface Undefined {
  reason: string;
  states: number[];
}
export interface RunInfo {
  /**
   * Steps taken, summed over the seeds.
   */
  steps: number;
  /**
   * Episodes finished, summed over the seeds.
   */
  episodes: number;
  seeds_done: number;
  /**
   * Steps a second; null is flat out.
   */
  speed: number | null;
  /**
   * Why the run is waiting, or why it ended early.
   */
  message: string | null;
  id: string;
  /**
   * The page on which the run can be watched.
   */
  url: string;
  name: string | null;
  created: string;
  /**
   * Whether it is stored.
   */
  kept: boolean;
  status: "queued" | "running" | "paused" | "finished" | "stopped" | "diverged" | "failed";
  /**
   * The spec with every default filled in.
   */
  spec: {
    [k: string]: unknown;
  };
  /**
   * The spec as it was given.
   */
  request: {
    [k: string]: unknown;
  };
}
export interface Frame {
  step?: number | null;
  status?: ("queued" | "running" | "paused" | "finished" | "stopped" | "diverged" | "failed") | null;
  values?: Values | null;
  td_error?: TdError | null;
  /**
   * The returns of the episodes that this viewer has not been sent yet.
   */
  returns?: (number | null)[] | null;
  /**
   * The number, from 1, of the episode that `returns` starts with.
   */
  first_episode?: number | null;
  /**
   * How often each value has been updated.
   */
  visits?: number[][] | null;
  /**
   * The best actions in each state, as bits; found before rounding.
   */
  greedy?: number[] | null;
  latest?: Latest | null;
  /**
   * Left out when unchanged.
   */
  curves?: Curves | null;
  progress?: Progress | null;
  /**
   * Sent once.
   */
  scene?: Scene | null;
  type: "frame";
}
export interface End {
  type: "end";
  status: "queued" | "running" | "paused" | "finished" | "stopped" | "diverged" | "failed";
  run: RunInfo;
}
/**
 * What went wrong: the body of every 4xx reply, and the last message of a refused stream.
 */
export interface Refusal {
  type: "error";
  field: string;
  cause: string;
  fix: string;
  /**
   * Field, cause and fix as one line.
   */
  detail: string;
}
export interface Catalog {
  worlds: WorldInfo[];
  algorithms: AlgorithmInfo[];
  /**
   * The settings of every run.
   */
  settings: Setting[];
}
export interface WorldInfo {
  id: string;
  title: string;
  summary: string;
  group: string;
  settings: Setting[];
  /**
   * The value of each option that is not given.
   */
  defaults: {
    [k: string]: unknown;
  };
}
export interface Setting {
  name: string;
  label: string;
  symbol: string;
  help: string;
  kind: "number" | "integer" | "schedule" | "switch" | "choice" | "other";
  minimum: number | null;
  maximum: number | null;
  choices: string[];
  /**
   * Low, high and step, for the settings that are always in view.
   */
  slider: number[] | null;
}
export interface AlgorithmInfo {
  id: string;
  title: string;
  summary: string;
  group: string;
  settings: Setting[];
}
export interface RunPage {
  runs: RunInfo[];
  /**
   * Pass this as `before` for older runs; null on the last page.
   */
  next: number | null;
}

export const PROTOCOL = 1;
