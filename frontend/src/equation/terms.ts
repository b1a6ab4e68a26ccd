/** The numbers of an update as they are shown, and whether they still add up once rounded. */

import type { Update } from "../api/generated";
import { decimalsFor, fixed, short, signed } from "../format";

export type Terms = Record<string, string>;

const read = (text: string) => Number(text.replaceAll("−", "-"));
const bracketed = (text: string) => (text.startsWith("−") ? `(${text})` : text);

export function termsOf(update: Update, gamma: number): Terms {
  const [old, updated, target] = [update.old, update.new, update.target].map(
    (value) => value ?? Number.NaN,
  ) as [number, number, number];
  const size = Math.max(...[old, updated, target, update.next_value ?? 0].map(Math.abs));
  const usual = Math.max(decimalsFor(size), Math.min(3, decimalsFor(size) + 1));
  // Late in a run a change is tiny, and takes another digit or two to be seen.
  const reveals = (digits: number) => fixed(old, digits) !== fixed(updated, digits);
  const decimals = [usual, usual + 1, usual + 2].find(reveals) ?? usual;
  const show = (value: number) => {
    if (!Number.isFinite(value)) return "NaN";
    return size > 0 && size < 1e-4 ? short(value) : fixed(value, size ? decimals : 0);
  };
  const shown = {
    old: show(old),
    new: show(updated),
    target: show(target),
    next_value: update.next_value === 0 ? "0" : show(update.next_value ?? Number.NaN),
    delta: show(target - old),
    reward: short(update.reward, 4),
    alpha: short(update.alpha),
    gamma: short(gamma, 4),
  };

  // Do the sum as a student would, from the digits on the screen.
  const theirTarget =
    update.next_value === null
      ? read(shown.target)
      : read(shown.reward) + read(shown.gamma) * read(shown.next_value);
  const theirDelta = theirTarget - read(shown.old);
  const theirNew = read(shown.old) + read(shown.alpha) * theirDelta;
  return {
    ...shown,
    old_term: bracketed(shown.old),
    next_value: bracketed(shown.next_value),
    delta: signed(shown.delta),
    new_sign: show(theirNew) === shown.new ? "←" : "≈",
    delta_sign: show(theirDelta) === shown.delta ? "=" : "≈",
  };
}

/** What stands in the slots before the first update. */
export const NO_TERMS: Terms = { new_sign: "←", delta_sign: "=" };
