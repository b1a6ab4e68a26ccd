/** The numbers of an update as they are shown, and whether they still add up once rounded. */

import type { Backup, Update } from "../api/generated";
import { decimalsFor, fixed, short, signed } from "../format";
import type { View } from "../state/view";

export type Terms = Record<string, string>;

const read = (text: string) => Number(text.replaceAll("−", "-"));
export const bracketed = (text: string) => (text.startsWith("−") ? `(${text})` : text);

/** Writes numbers of about the size of these, with the digits that show the change. */
function writerFor(old: number, updated: number, others: number[], extra = 2) {
  const size = Math.max(...[old, updated, ...others].map(Math.abs));
  const usual = Math.max(decimalsFor(size), Math.min(3, decimalsFor(size) + 1));
  // Late in a run a change is tiny, and takes another digit or two to be seen.
  const reveals = (digits: number) => fixed(old, digits) !== fixed(updated, digits);
  const decimals =
    Array.from({ length: extra + 1 }, (_, more) => usual + more).find(reveals) ?? usual;
  return (value: number) => {
    if (!Number.isFinite(value)) return "NaN";
    return size > 0 && size < 1e-4 ? short(value) : fixed(value, size ? decimals : 0);
  };
}

export function updateTerms(update: Update): Terms {
  const [old, updated, target] = [update.old, update.new, update.target].map(
    (value) => value ?? Number.NaN,
  ) as [number, number, number];
  const show = writerFor(old, updated, [target, update.next_value ?? 0]);
  const shown = {
    old: show(old),
    new: show(updated),
    target: show(target),
    next_value: update.next_value === 0 ? "0" : show(update.next_value ?? Number.NaN),
    delta: show(target - old),
    reward: short(update.reward, 4),
    alpha: short(update.alpha),
    gamma: short(update.discount, 4),
    trace: short(update.trace),
    ratio: short(update.ratio ?? 1),
    half: String(update.half),
    other_half: String(3 - (update.half ?? 0)),
  };

  // Do the sum as a student would, from the digits on the screen.
  const theirTarget =
    update.next_value === null
      ? read(shown.target)
      : read(shown.reward) + read(shown.gamma) * read(shown.next_value);
  const theirDelta = theirTarget - read(shown.old);
  const theirNew =
    read(shown.old) + read(shown.alpha) * read(shown.ratio) * theirDelta * read(shown.trace);
  return {
    ...shown,
    old_term: bracketed(shown.old),
    next_value: bracketed(shown.next_value),
    delta: signed(shown.delta),
    new_sign: show(theirNew) === shown.new ? "←" : "≈",
    delta_sign: show(theirDelta) === shown.delta ? "=" : "≈",
  };
}

/** A target before and after an update, with the digits that tell the two apart. */
export const shiftTerms = (before: number, after: number) =>
  [before, after].map(writerFor(before, after, [], 5));

const MOST_LISTED = 6;

export const listed = (parts: string[], joint: string, most = MOST_LISTED) =>
  (parts.length > most ? [...parts.slice(0, most - 1), "…"] : parts).join(joint);

export function backupTerms(
  { kind, worths, chances, ...backup }: Backup,
  actions: string[],
): Terms {
  const show = writerFor(
    backup.old,
    backup.new,
    worths.map((worth) => worth ?? 0),
  );
  const known = worths.flatMap((worth, action) =>
    worth === null ? [] : [{ worth: show(worth), chance: short(chances[action] ?? 0), action }],
  );
  const taken = known.filter(({ action }) => chances[action]);
  const terms = {
    old: show(backup.old),
    new: show(backup.new),
    new_sign: "←",
    old_term: bracketed(show(backup.old)),
    delta: signed(show(backup.new - backup.old)),
    delta_sign:
      show(read(show(backup.new)) - read(show(backup.old))) === show(backup.new - backup.old)
        ? "="
        : "≈",
  };
  const all = listed(
    known.map(({ worth }) => worth),
    ",\u2009",
  );
  if (kind === "maximise") return { ...terms, backup: `max(${all})` };
  if (kind === "improve") {
    const best = listed(
      taken.map(({ action }) => actions[action] ?? ""),
      ",\u2009",
      3,
    );
    return {
      ...terms,
      new: taken.length > 2 ? `${taken.length} tied` : best,
      backup: `argmax(${all})`,
    };
  }
  const theirs = taken.reduce((sum, { chance, worth }) => sum + read(chance) * read(worth), 0);
  const isEven = taken.every(({ chance }) => chance === taken[0]?.chance);
  const products = taken.map(
    ({ chance, worth }) => `${isEven ? "" : `${chance}·`}${bracketed(worth)}`,
  );
  const sum = listed(products, " + ");
  return {
    ...terms,
    new_sign: show(theirs) === terms.new ? "←" : "≈",
    backup: isEven ? `${taken[0]?.chance} · ${taken.length > 1 ? `[${sum}]` : sum}` : sum,
  };
}

/** What stands in the slots before the first update. */
const NO_TERMS: Terms = { new_sign: "←", delta_sign: "=", half: "i", other_half: "j" };

export function termsOf({ latest: { update, backup }, scene, veil }: View): Terms {
  const terms = backup ? backupTerms(backup, scene.actions) : update && updateTerms(update);
  if (!terms) return NO_TERMS;
  return veil ? { ...terms, new: "?", delta: "?", new_sign: "←", delta_sign: "=" } : terms;
}

export function changeText(view: View): string {
  const terms = termsOf(view);
  return `${terms.old} → ${terms.new}`;
}
