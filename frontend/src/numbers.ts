export const sum = (terms: number[] = []) => terms.reduce((total, term) => total + term, 0);

/** Keeps a share between 0 and 1. */
export const clamped = (share: number) => Math.max(0, Math.min(1, share));
