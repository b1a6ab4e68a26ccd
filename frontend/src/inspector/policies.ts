/** Each action's chance, from one state's values. An action that does not exist is null. */

import { sum } from "../numbers";

type Row = (number | null)[];

const bestOf = (q: Row) => Math.max(...q.filter((value) => value !== null));

function shares(weights: number[]): number[] {
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

export function epsilonGreedy(q: Row, epsilon: number): number[] {
  const any = shares(q.map((value) => Number(value !== null)));
  return shares(q.map((value) => Number(value === bestOf(q)))).map(
    (greedy, action) => (1 - epsilon) * greedy + epsilon * (any[action] ?? 0),
  );
}

export const softmax = (q: Row, temperature: number) =>
  temperature
    ? shares(q.map((value) => (value === null ? 0 : Math.exp((value - bestOf(q)) / temperature))))
    : epsilonGreedy(q, 0);
