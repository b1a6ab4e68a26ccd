/** Grows with each attempt, with jitter so that a class does not come back all at once. */
export const retryDelay = (attempt: number) =>
  Math.min(3000, 250 * 2 ** attempt) * (0.5 + Math.random() / 2);

export const sleep = (milliseconds: number) =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));
