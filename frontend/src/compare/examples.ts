import { axisValues, type Draft, type Look } from "./draft";

const methods = (...agents: object[]) => agents.map((agent) => ({ agent: { ...agent } }));

/** After figures of Sutton and Barto's. */
export const EXAMPLES: Record<string, [Draft, Partial<Look>]> = {
  "SARSA and Q-learning on the cliff": [
    {
      base: {
        env: "cliff-walking",
        agent: { alpha: 0.5, epsilon: 0.1 },
        episodes: 500,
        seeds: 100,
      },
      variants: methods({ algorithm: "sarsa" }, { algorithm: "q-learning" }),
    },
    {},
  ],
  "TD and Monte Carlo on the random walk": [
    {
      base: { env: "random-walk-5", agent: {}, episodes: 100, seeds: 100 },
      variants: methods({ algorithm: "td", alpha: 0.1 }, { algorithm: "mc", alpha: 0.03 }),
    },
    { series: "error" },
  ],
  "How far to look: n-step TD": [
    {
      base: { env: "random-walk-19", agent: {}, episodes: 10, seeds: 100 },
      variants: methods({ algorithm: "td" }),
      axes: { alpha: axisValues("0.05 to 1 in 20"), n: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512] },
    },
    { tab: "Study", series: "error" },
  ],
  "Maximisation bias: going left takes 2 steps": [
    {
      base: { env: "maximisation-bias", agent: { alpha: 0.1 }, episodes: 300, seeds: 1000 },
      variants: methods({ algorithm: "q-learning" }, { algorithm: "double-q" }),
    },
    { series: "steps" },
  ],
  "Planning with Dyna-Q": [
    {
      base: { env: "dyna-maze", agent: { alpha: 0.1, epsilon: 0.1 }, episodes: 50, seeds: 30 },
      variants: methods(...[0, 5, 50].map((n) => ({ algorithm: "dyna-q", planning_steps: n }))),
    },
    { series: "steps" },
  ],
  "Gradient MC and semi-gradient TD": [
    {
      base: {
        env: "random-walk-1000",
        agent: { features: "aggregation" },
        episodes: 10_000,
        seeds: 10,
      },
      variants: methods({ algorithm: "mc", alpha: 0.0002 }, { algorithm: "td", alpha: 0.002 }),
    },
    { series: "value_error", log: true },
  ],
  "Baird's example diverges": [
    {
      base: { env: "baird", agent: {}, episodes: 400, seeds: 30 },
      variants: [
        { name: "off-policy TD", agent: { algorithm: "td" } },
        { name: "on-policy TD", agent: { algorithm: "td", policy: "random" } },
      ],
    },
    { series: "weight_norm", log: true },
  ],
  "Mountain car with tiles": [
    {
      base: { env: "MountainCar-v0", agent: {}, episodes: 500, max_episode_steps: 5000, seeds: 30 },
      variants: methods(
        ...[0.1, 0.2, 0.5].map((share) => ({ algorithm: "sarsa", alpha: share / 8 })),
      ),
    },
    { series: "steps", log: true },
  ],
  "Exploring a bandit": [
    {
      base: { env: "bandit", agent: {}, episodes: 1000, seeds: 1000 },
      variants: methods(...[0, 0.01, 0.1].map((epsilon) => ({ algorithm: "q-learning", epsilon }))),
    },
    {},
  ],
};
