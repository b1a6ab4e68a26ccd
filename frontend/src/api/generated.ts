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
    | "halves"
    | "latest"
    | "curves"
    | "progress"
    | "scene"
    | "network"
    | "linear"
    | "footprint";
  catalog: Catalog;
  page: RunPage;
  film: Film;
  map: ValueMap;
  history: History;
  sweeps: SweepPage;
  curves: CurveReport;
  results: ResultReport;
  case: CaseInfo;
  shares: ShareList;
  identity: Identity;
  moves: Moves;
  sums: StepSizeSums;
  course: Course;
  lesson: LessonInfo;
  opened: Opened;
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
  /**
   * Double Q-learning's two tables.
   */
  halves?: ((number | null)[] | null)[][] | null;
  latest?: Latest | null;
  network?: Network | null;
  linear?: Linear | null;
  footprint?: Footprint | null;
  /**
   * Left out when unchanged.
   */
  curves?: Curves | null;
  progress?: Progress | null;
  /**
   * Left out when unchanged.
   */
  scene?: Scene | null;
  type: "snapshot";
  protocol: number;
  run: RunInfo;
}
export interface Values {
  /**
   * By state; null for walls. For control methods it is max Q, or Σ π Q for a fixed π.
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
  backup?: Backup | null;
  /**
   * The states of the moves that wait for their update, or have just had it, oldest first.
   */
  trail?: number[];
  /**
   * State, column and size of the newest live traces.
   */
  traces?: number[][];
  /**
   * State, action and next state of Dyna's latest planning updates.
   */
  planned?: number[][];
}
export interface Move {
  state: number;
  action: number;
  reward: number;
  next_state: number;
  terminated: boolean;
  truncated: boolean;
  /**
   * How the action was chosen. An exploring start's is "first".
   */
  by: "epsilon" | "policy" | "softmax" | "first" | "hand";
  /**
   * The random number that was compared with ε, or the chance that softmax gave the action.
   */
  draw: number | null;
  /**
   * Or softmax's temperature.
   */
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
  /**
   * The discounted sum of the target's rewards.
   */
  reward: number;
  /**
   * γ, or γⁿ after n rewards.
   */
  discount: number;
  /**
   * The state that the target ends in.
   */
  next_state: number;
  old: number | null;
  new: number | null;
  alpha: number;
  target: number | null;
  /**
   * What the next state counted for; null where the target is a whole return.
   */
  next_value: number | null;
  next_action: number | null;
  /**
   * The value's own trace. With features it is zᵀx, or xᵀx without traces.
   */
  trace: number;
  /**
   * The importance ratio π / b.
   */
  ratio: number | null;
  /**
   * With features, the same target under the new weights.
   */
  target_after: number | null;
  /**
   * Which of Double Q-learning's tables it changed: 1 or 2.
   */
  half: number | null;
}
/**
 * A step of dynamic programming.
 */
export interface Backup {
  kind: "evaluate" | "improve" | "maximise";
  state: number;
  old: number;
  /**
   * For an improvement, which changes no value, what the best action is worth.
   */
  new: number;
  /**
   * The first best action.
   */
  action: number;
  worths: (number | null)[];
  chances: number[];
  outcomes: Outcome[];
  /**
   * What each outcome's next state counted for.
   */
  next_values: number[];
  ends_sweep: boolean;
}
export interface Outcome {
  state: number;
  action: number;
  probability: number;
  next_state: number;
  reward: number;
  /**
   * The standard deviation of the reward.
   */
  noise: number;
  terminated: boolean;
}
/**
 * The insides of DQN. A move is shown as its observation followed by its action.
 */
export interface Network {
  filled: number;
  capacity: number;
  /**
   * The slot of the buffer that was written last.
   */
  newest: number;
  /**
   * Where in the buffer the minibatch came from.
   */
  slots: number[];
  /**
   * A few hundred of the buffer's moves, evenly spaced.
   */
  remembered: number[][];
  minibatch: number[][];
  observation: number[];
  /**
   * The target network's counterpart of `values.q`.
   */
  target_q: ((number | null)[] | null)[] | null;
  /**
   * The environment's own rendering, as a data URL; left out at speed.
   */
  image: string | null;
  /**
   * The stacked frames that the network reads, oldest first.
   */
  frames: string[];
  minibatch_frames: string[];
}
/**
 * The weights of features. The state that it speaks of is the one updated last.
 */
export interface Linear {
  /**
   * How many features there are.
   */
  count: number;
  /**
   * The action whose weights these are; 0 for V.
   */
  column: number;
  /**
   * Where there are over 1,000, the largest of each few.
   */
  weights: (number | null)[];
  /**
   * The number and the amount of each of the state's features that is not 0.
   */
  active: number[][];
  /**
   * Its tiles or its bin: by dimension, where each begins and ends, from 0 to 1.
   */
  boxes: number[][][];
  observation: number[];
  /**
   * The latest observations of this episode, oldest first.
   */
  path: number[][];
  image: string | null;
}
export interface Footprint {
  /**
   * How far the latest update moved each value.
   */
  change: ((number | null)[] | null)[];
  /**
   * Each state's x(s)ᵀx(S) / x(S)ᵀx(S), where S was updated last. Null for a network.
   */
  shared: (number | null)[] | null;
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
   * The latest step of the first seed. An earlier one may be on show.
   */
  reached: number;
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
 * What stays the same from one change of a run's settings or world to the next.
 */
export interface Scene {
  picture:
    | GridPicture
    | ChainPicture
    | TaxiPicture
    | GraphPicture
    | StarPicture
    | BanditPicture
    | TablesPicture
    | SimulatedPicture;
  states: string[];
  actions: string[];
  /**
   * What `act` can choose.
   */
  choices: string[];
  unit: "episode" | "sweep";
  /**
   * The spec that is in force.
   */
  settings: {
    [k: string]: unknown;
  };
  /**
   * The world, if it can be edited.
   */
  grid: Grid | null;
  /**
   * Those of the whole run.
   */
  changes: Change[];
  method: Method;
  truths: Truth[];
  features: FeatureInfo | null;
  /**
   * What is recorded of each episode.
   */
  columns: string[];
  charts: Chart[];
  /**
   * How many seeds are cheap enough to run behind it unasked.
   */
  crowd: number;
  /**
   * Whether the values come from a learner of the user's own, of which no more is known.
   */
  is_handed: boolean;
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
  bonuses: {
    [k: string]: number;
  };
  portals: Jump[];
  /**
   * What is written on a terminal that pays nothing.
   */
  dead_end: string;
}
export interface Jump {
  letter: string;
  state: number;
  to: number;
  reward: number;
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
export interface GraphPicture {
  kind: "graph";
  starts: number[];
  terminals: number[];
  outcomes: Outcome[];
}
/**
 * The last state stands below the others. The last action leads to it from everywhere.
 */
export interface StarPicture {
  kind: "star";
}
/**
 * The arms are the actions of state 0.
 */
export interface BanditPicture {
  kind: "bandit";
  means: number[];
  noise: number;
}
export interface TablesPicture {
  kind: "tables";
  tables: StateTable[];
  /**
   * What the rows and columns are.
   */
  axes: string;
}
/**
 * Consecutive states, row by row from the top.
 */
export interface StateTable {
  title: string;
  first: number;
  count: number;
  rows: string[];
  columns: string[];
}
export interface SimulatedPicture {
  kind: "simulated";
  /**
   * The page draws the first three; any other world is shown through its own renderer.
   */
  drawing: "cart-pole" | "mountain-car" | "acrobot" | "image";
  /**
   * The numbers of an observation, with the range that maps show. Empty for images.
   */
  dimensions: Dimension[];
  /**
   * The steps a second at which it looks natural.
   */
  pace: number;
  /**
   * Whether the network reads a stack of frames.
   */
  has_frames: boolean;
  /**
   * The dimensions that a map begins with. In a drawn world the last two say the most.
   */
  first_axes: number[];
}
export interface Dimension {
  name: string;
  low: number;
  high: number;
  /**
   * Where it is held while a map varies two others.
   */
  rest: number;
}
export interface Grid {
  /**
   * What every move pays.
   */
  step_reward?: number;
  /**
   * The chance that a move goes sideways, split between the two sides.
   */
  slip?: number;
  /**
   * The map, top row first, as a list or as one text: . is floor, # a wall and S a start.
   *
   * @minItems 1
   * @maxItems 256
   */
  rows: [string, ...string[]];
  /**
   * Letters that end the episode, with what entering them adds to the step reward.
   */
  rewards?: {
    [k: string]: number;
  };
  /**
   * Letters that add to the step reward of every move that ends on them. The episode goes on.
   */
  bonuses?: {
    [k: string]: number;
  };
  /**
   * Letters that send the agent back to a start, with what that pays instead of the step reward. The episode goes on.
   */
  cliffs?: {
    [k: string]: number;
  };
  /**
   * For each column, how many cells a move that leaves it is blown upwards.
   */
  wind?: number[];
  /**
   * Letters from which every action leads to one cell, as {"to": [2, 1], "reward": 10}.
   */
  portals?: {
    [k: string]: Portal;
  };
  /**
   * What a move that stays put pays instead of the step reward.
   */
  bump_reward?: number | null;
  /**
   * If false, a move into a wall or the edge does not exist.
   */
  can_bump?: boolean;
}
export interface Portal {
  /**
   * [column, row], as cells are named.
   *
   * @minItems 2
   * @maxItems 2
   */
  to: [number, number];
  reward?: number;
}
export interface Change {
  step: number;
  label: string;
}
export interface Method {
  title: string;
  equation: string;
  worked: string;
  /**
   * The equation and its worked form for a step that improves the policy.
   */
  improving: string[] | null;
  error_name: string;
  pseudocode: CodeLine[];
  /**
   * The settings that matter most.
   */
  in_view: string[];
  /**
   * Whether it is after the values of a fixed policy.
   */
  evaluates: boolean;
}
export interface CodeLine {
  text: string;
  depth: number;
  /**
   * It is lit when the latest step did this.
   */
  stage: ("start" | "choose" | "move" | "update" | "trace" | "plan" | "improve") | null;
}
export interface Truth {
  /**
   * By state; null for walls. For control methods it is max Q, or Σ π Q for a fixed π.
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
export interface FeatureInfo {
  title: string;
  /**
   * Each state's value in terms of the weights, where they are few.
   */
  sums: string[];
  /**
   * μ, by state. Empty in a simulated world.
   */
  distribution: (number | null)[];
  /**
   * The best fit and the TD fixed point. Empty if they are the truth, or too slow to find.
   */
  fits: Fit[];
}
/**
 * Values that the features can hold.
 */
export interface Fit {
  symbol: string;
  label: string;
  /**
   * Null where the agent never comes.
   */
  v: (number | null)[];
  value_error: number | null;
}
export interface Chart {
  title: string;
  /**
   * The curves that it draws, with their labels.
   */
  series: {
    [k: string]: string;
  };
  /**
   * A curve whose episodes above 0 are marked along the axis.
   */
  marks: string | null;
  is_log: boolean;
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
   * The latest step of the first seed. An earlier one may be on show.
   */
  reached: number;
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
  device: string;
  /**
   * The spec with every default filled in, and its interventions.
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
  /**
   * A request that begins with the settings and world that this run has come to.
   */
  restart: {
    [k: string]: unknown;
  };
  /**
   * The step on show.
   */
  step: number;
  controls: string[];
  /**
   * The run that it was forked from.
   */
  parent: string | null;
  forked_at: number | null;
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
  /**
   * Double Q-learning's two tables.
   */
  halves?: ((number | null)[] | null)[][] | null;
  latest?: Latest | null;
  network?: Network | null;
  linear?: Linear | null;
  footprint?: Footprint | null;
  /**
   * Left out when unchanged.
   */
  curves?: Curves | null;
  progress?: Progress | null;
  /**
   * Left out when unchanged.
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
  features: FeatureKind[];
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
   * Those that can learn in it.
   */
  algorithms: string[];
  /**
   * The kinds that it can take without more being written.
   */
  features: string[];
  /**
   * Whether Gymnasium makes its moves, hundreds of times as slowly as the engine would.
   */
  is_slow: boolean;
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
   * Whether it can have no value at all.
   */
  optional: boolean;
  /**
   * Low, high and step.
   */
  slider: number[] | null;
  /**
   * Whether it is among the few that matter most.
   */
  in_view: boolean;
  /**
   * Whether it can be changed in the middle of a run.
   */
  live: boolean;
}
export interface AlgorithmInfo {
  id: string;
  title: string;
  summary: string;
  group: string;
  watch_speed: number | null;
  /**
   * Settings that turn it into a method with a name of its own, by that name.
   */
  variants: {
    [k: string]: {
      [k: string]: unknown;
    };
  };
  settings: Setting[];
}
export interface FeatureKind {
  id: string;
  title: string;
  settings: Setting[];
}
export interface RunPage {
  runs: RunInfo[];
  /**
   * Pass this as `before` for older runs; null on the last page.
   */
  next: number | null;
}
/**
 * One greedy episode of the weights as they are now, or the first 500 steps of it.
 */
export interface Film {
  shots: Shot[];
  ended: boolean;
}
export interface Shot {
  observation: number[];
  action: number;
  q: (number | null)[];
  target_q: (number | null)[] | null;
  /**
   * The return so far.
   */
  score: number;
  image: string | null;
  frames: string[];
}
/**
 * Max Q and its action over two dimensions, row by row from the top left.
 */
export interface ValueMap {
  side: number;
  online: Surface;
  target: Surface | null;
  /**
   * How far the latest update moved the values, on a slice through the state that it was for.
   */
  footprint: Surface | null;
  /**
   * On that slice, as in `Footprint`.
   */
  shared: (number | null)[] | null;
}
export interface Surface {
  v: (number | null)[];
  action: number[];
}
/**
 * One state through a run, at evenly spaced steps.
 */
export interface History {
  step: number[];
  v: (number | null)[];
  /**
   * By point and action.
   */
  q: (number | null)[][] | null;
  visits: number[];
  /**
   * In the world that is on show.
   */
  outcomes: Outcome[];
  policies: Policies | null;
}
/**
 * One state's chances of each action, where a policy is fixed.
 */
export interface Policies {
  /**
   * Of the policy whose values are learned. Null for control.
   */
  target: number[] | null;
  /**
   * Null where it explores by its values.
   */
  behaviour: number[] | null;
  /**
   * Whether control learns the values of its exploring policy, and not of the greedy one.
   */
  is_on_policy: boolean;
}
export interface SweepPage {
  sweeps: SweepInfo[];
  /**
   * Pass this as `before` for older sweeps; null on the last page.
   */
  next: number | null;
}
export interface SweepInfo {
  variants: string[];
  axes: Axis[];
  /**
   * Each variant's first case, with every default filled in.
   */
  specs: {
    [k: string]: unknown;
  }[];
  /**
   * Summed over the cases.
   */
  seeds: number;
  id: string;
  url: string;
  name: string | null;
  created: string;
  kept: boolean;
  status: "queued" | "running" | "paused" | "finished" | "stopped" | "diverged" | "failed";
  message: string | null;
  request: {
    [k: string]: unknown;
  };
  seeds_done: number;
  /**
   * From 0 to 1, counting the seeds that are under way in part.
   */
  progress: number;
  steps: number;
  episodes: number;
}
export interface Axis {
  name: string;
  label: string;
  symbol: string;
  values: unknown[];
}
export interface CurveReport {
  status: "queued" | "running" | "paused" | "finished" | "stopped" | "diverged" | "failed";
  progress: number;
  message: string | null;
  /**
   * The series that there are, with their titles.
   */
  offered: {
    [k: string]: string;
  };
  curves: CaseCurve[];
  /**
   * What the lines and bands are.
   */
  caption: string;
}
export interface CaseCurve {
  case: number;
  label: string;
  /**
   * How many are in so far.
   */
  seeds: number;
  diverged: number;
  /**
   * The exact policy's mean return, where the series is a return.
   */
  optimum: number | null;
  optimum_label: string;
  series: string;
  /**
   * The middle of each bucket.
   */
  x: number[];
  y: (number | null)[];
  low: (number | null)[];
  high: (number | null)[];
  /**
   * The least of the centre in each bucket, before smoothing.
   */
  min: (number | null)[];
  max: (number | null)[];
  /**
   * The episodes or steps in a bucket.
   */
  width: number;
  /**
   * The last x of the whole curve.
   */
  end: number;
  /**
   * Whether it ends with its shortest seed, though others went on.
   */
  is_cut: boolean;
}
export interface ResultReport {
  status: "queued" | "running" | "paused" | "finished" | "stopped" | "diverged" | "failed";
  progress: number;
  message: string | null;
  /**
   * The series that there are, with their titles.
   */
  offered: {
    [k: string]: string;
  };
  results: CaseResult[];
}
export interface CaseResult {
  case: number;
  label: string;
  /**
   * How many are in so far.
   */
  seeds: number;
  diverged: number;
  /**
   * The exact policy's mean return, where the series is a return.
   */
  optimum: number | null;
  optimum_label: string;
  /**
   * Its variant, and its place on each axis.
   */
  place: number[];
  final: Score;
  all: Score;
}
export interface Score {
  /**
   * The mean or median of the seeds' scores; null if any of them diverged.
   */
  value: number | null;
  /**
   * Its 95% confidence interval.
   */
  low: number | null;
  high: number | null;
  /**
   * A seed.
   */
  best: number | null;
  median: number | null;
  worst: number | null;
}
export interface CaseInfo {
  label: string;
  request: {
    [k: string]: unknown;
  };
  spec: {
    [k: string]: unknown;
  };
}
export interface ShareList {
  shares: ShareInfo[];
}
export interface ShareInfo {
  kind: "run" | "sweep" | "overlay" | "lesson" | "class" | "homework";
  title: string | null;
  /**
   * The ids of the runs, or of the sweep. For a lesson, its id and a step, as `td/2`.
   */
  targets: string[];
  /**
   * The run as it was when it was shared. A reader's copy is made from this.
   */
  spec: {
    [k: string]: unknown;
  } | null;
  /**
   * Whether its guests may run DQN, large worlds and large sweeps.
   */
  allows_heavy: boolean;
  id: string;
  created: string;
  token: string;
  url: string;
  /**
   * Whether the link works on this computer only.
   */
  is_local: boolean;
  /**
   * The id of the run that a class follows.
   */
  showing: string | null;
  /**
   * How many guests are connected.
   */
  heads: number;
}
export interface Identity {
  /**
   * Null for the owner.
   */
  shared: Shared | null;
}
/**
 * What a guest is told of its link.
 */
export interface Shared {
  kind: "run" | "sweep" | "overlay" | "lesson" | "class" | "homework";
  title: string | null;
  /**
   * The ids of the runs, or of the sweep. For a lesson, its id and a step, as `td/2`.
   */
  targets: string[];
  /**
   * The run as it was when it was shared. A reader's copy is made from this.
   */
  spec: {
    [k: string]: unknown;
  } | null;
  /**
   * Whether its guests may run DQN, large worlds and large sweeps.
   */
  allows_heavy: boolean;
}
/**
 * Steps in a row of the first seed.
 */
export interface Moves {
  /**
   * The number of the first, counted from 1.
   */
  first: number;
  episode: number[];
  state: number[];
  action: number[];
  reward: number[];
  next_state: number[];
  terminated: boolean[];
}
/**
 * What a schedule's first n step sizes add up to.
 */
export interface StepSizeSums {
  n: number[];
  sum: number[];
  squares: number[];
}
export interface Course {
  lessons: LessonCard[];
  playlists: Playlist[];
  /**
   * Why files were left out. Only the owner is told.
   */
  faults: string[];
}
export interface LessonCard {
  id: string;
  title: string;
  topic: string;
  /**
   * HTML.
   */
  summary: string;
  /**
   * Their titles.
   */
  steps: string[];
  /**
   * A data URL, if pictures were asked for and it has one.
   */
  picture: string | null;
  /**
   * Its first, in TeX.
   */
  equation: string | null;
}
export interface Playlist {
  id: string;
  title: string;
  summary: string;
  lessons: string[];
}
export interface LessonInfo {
  id: string;
  title: string;
  steps: LessonStep[];
}
/**
 * Its texts are HTML, with the TeX of each formula in an element of the class `math`.
 */
export interface LessonStep {
  title: string;
  text: string;
  task: ("Predict" | "Try") | null;
  question: string | null;
  answer: string | null;
  view: StepView | null;
}
export interface StepView {
  kind: "run" | "compare";
  /**
   * As in the address of an embed.
   */
  options: {
    [k: string]: string;
  };
  sliders: StepSlider[];
  /**
   * Those of its runs, if two stand side by side.
   */
  names: string[];
  is_slow: boolean;
}
export interface StepSlider {
  name: string;
  label: string;
  symbol: string;
  help: string;
  /**
   * Those that are recorded.
   */
  values: unknown[];
  first: unknown;
  /**
   * Whether it may also stand between them.
   */
  is_free: boolean;
  is_whole: boolean;
}
/**
 * A step's runs, its sweep, or else a recording of them.
 */
export interface Opened {
  runs: RunInfo[];
  sweep: SweepInfo | null;
  recording: string | null;
  /**
   * Whether this is the stored result of a slow step.
   */
  is_kept: boolean;
  /**
   * What makes the same run, or the same sweep.
   */
  request: {
    [k: string]: unknown;
  } | null;
  /**
   * A run to open in the Lab: for a sweep, the first seed of its first case.
   */
  lab_request: {
    [k: string]: unknown;
  } | null;
}

export const PROTOCOL = 3;
export const LAYERS = ["Q", "Q₁ Q₂", "V", "Policy", "True", "Error", "TD error", "Visits", "Target", "Replay", "Features", "Footprint"] as const;
export const ASPECTS = ["Over time", "Backups", "Targets", "Return", "Chances", "Step sizes"] as const;
export const COMBINED = {"split": ["squared_error", "squared_bias", "variance"], "returns": ["return", "greedy_return"]} as const;
