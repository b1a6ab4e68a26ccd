/** A comparison as the page holds it, and as its address does. */

import type { Settings } from "../api/client";
import type { Catalog } from "../api/generated";
import { queryAddress } from "../state/address";
import { isObject, parseValue, valueText } from "../state/request";

export interface Variant extends Settings {
  name?: string;
  agent?: Settings;
}

/** The body of `POST /api/sweeps`. */
export interface Draft {
  base: Variant;
  variants: Variant[];
  axes?: Record<string, unknown[]>;
  split_error?: boolean;
}

export const TABS = ["Curves", "Study", "Worlds"] as const;
/** The series that stands for the squared error with its two parts. */
export const SPLIT = "split";
/** And the one for the behaviour's return beside the greedy policy's. */
export const RETURNS = "returns";

export const USUAL_LOOK = {
  tab: "Curves" as (typeof TABS)[number],
  series: "return",
  by: "episode",
  centre: "mean",
  band: "interval",
  smooth: 1,
  span: "all" as "all" | "final",
  log: false,
  heat: false,
  /** Whether Σα and Σα² stand below the curves. */
  sums: false,
  /** That of the worlds. */
  layer: "Q",
  /** The corners of the zoom. */
  from: null as number | null,
  to: null as number | null,
  low: null as number | null,
  high: null as number | null,
  /** The case of a study that was clicked. */
  case: null as number | null,
};
export type Look = typeof USUAL_LOOK;

export const NO_ZOOM = { from: null, to: null, low: null, high: null };

const CHOICES: Record<string, readonly unknown[]> = { tab: TABS, span: ["all", "final"] };

/** What does not fit its place is left at its default. The server explains what is out of range. */
export function readLook(given: Record<string, string>): Look {
  const entries = Object.entries(USUAL_LOOK).map(([name, usual]) => {
    const value = parseValue(given[name] ?? "");
    const fits = CHOICES[name]?.includes(value) ?? typeof value === typeof (usual ?? 0);
    return [name, fits ? value : usual];
  });
  return Object.fromEntries(entries);
}

export const changedLook = (look: Look) =>
  Object.fromEntries(
    Object.entries(look).filter(([name, to]) => to !== USUAL_LOOK[name as keyof Look]),
  );

export const addressOf = (page: string, subject: Record<string, unknown>, look: Look) =>
  queryAddress(page, { ...subject, ...changedLook(look) });

/** Any request that REST takes, in the one form that the page edits. Null if it is not one. */
export function draftOf(request: unknown): Draft | null {
  if (!isObject(request) || !isObject(request.base)) return null;
  const variants =
    Array.isArray(request.variants) && request.variants.length ? request.variants : [{}];
  if (!variants.every(isObject)) return null;
  const axes = Object.entries(isObject(request.axes) ? request.axes : {}).map(([name, values]) => [
    name.split(".").at(-1),
    values,
  ]);
  return { ...request, base: request.base, variants, axes: Object.fromEntries(axes) };
}

export const algorithmIn = ({ base }: Draft, variant: Variant) =>
  String(variant.agent?.algorithm ?? base.agent?.algorithm);

export const isNetwork = (catalog: Catalog, algorithm: string) =>
  catalog.algorithms.find(({ id }) => id === algorithm)?.watch_speed === null;

/** A network beside tables keeps its own defaults: a table's α would wreck it. */
export function sweepOf(catalog: Catalog, draft: Draft, look: Look): Draft {
  const networks = draft.variants.map((each) => isNetwork(catalog, algorithmIn(draft, each)));
  const shared = Object.keys(draft.base.agent ?? {}).filter((name) => name !== "algorithm");
  const unset = Object.fromEntries(shared.map((name) => [name, null]));
  return {
    base: draft.base,
    variants: draft.variants.map((variant, at) =>
      networks[at] && networks.includes(false)
        ? { ...variant, agent: { ...unset, ...variant.agent } }
        : variant,
    ),
    axes: look.tab === "Study" ? draft.axes : undefined,
    split_error: (look.tab === "Curves" && look.series === SPLIT) || undefined,
  };
}

const MOST_AXIS_VALUES = 2500;

/** "1, 2, 4", or "0.1 to 1 in 10" for ten evenly spaced values. */
export function axisValues(text: string): unknown[] {
  const [, first, last, count] =
    text.match(/^\s*(\S+) to (\S+) in (\d+)\s*$/)?.map(parseValue) ?? [];
  const length = Math.min(Number(count), MOST_AXIS_VALUES + 1);
  if (typeof first === "number" && typeof last === "number" && length > 1) {
    return Array.from({ length }, (_, at) =>
      Number((first + ((last - first) * at) / (length - 1)).toPrecision(10)),
    );
  }
  return text.split(/[,;]/).flatMap((each) => (each.trim() ? [parseValue(each.trim())] : []));
}

export function axisText(values: unknown[]): string {
  const even = `${values[0]} to ${values.at(-1)} in ${values.length}`;
  const isEven = values.length > 4 && String(axisValues(even)) === String(values);
  return isEven ? even : values.map(valueText).join(", ");
}
