/** A layer says what each state, or each of its actions, shows. It knows nothing of drawing. */

import { LAYERS, type Truth } from "../api/generated";
import { compact, decimalsFor, fixed, roundUp, short } from "../format";
import { sum } from "../numbers";
import { plans, type View } from "../state/view";
import { type Scale, sharingScale, valueScale, withNeighbours } from "./scales";

export type LayerName = (typeof LAYERS)[number];

/** Null is drawn hatched: unvisited, or with no finite value. */
export type Shown = number | null;

export interface Layer {
  caption: string;
  meaning: string;
  /** What hatching stands for. */
  blank: string;
  scale: Scale;
  /** Whether it shows the values that updates change. */
  isEstimate?: boolean;
  ofState(state: number): Shown;
  ofAction?: (state: number, action: number) => Shown;
  /** What a blank value starts from, where that is not zero. A null action is the whole state. */
  initial?: (state: number, action: number | null) => Shown;
  exists(state: number, action: number): boolean;
  /** The actions that get an arrow, as bits. */
  arrows?: (state: number) => number;
  /** The one mark of an update that belongs on it, if not both. */
  only?: "updated" | "source";
  /** A state and an action for each dot to draw. */
  dots?: number[][];
  /** The tiles to outline: by dimension, where each begins and ends, from 0 to 1. */
  boxes?: number[][][];
  /** Whether its numbers are not values, though it has their colours. */
  isOwnScale?: boolean;
  /** Null where only colour and arrows are wanted. */
  format: ((value: number) => string) | null;
}

export const hasActionValues = ({ values, scene }: View) =>
  values.q !== null && scene.actions.length > 1;

/** A network and a planner have a value for every state, whether they have been there or not. */
export const knowsAll = (view: View) =>
  Boolean(view.network) || plans(view) || view.scene.is_handed;

/** With features, a value can have been learned elsewhere. */
export const isLearned = (view: View, visits: number | undefined, value: Shown | undefined) =>
  Boolean(knowsAll(view) || visits || (view.linear && value));

export function learnedValue(view: View, state: number, action: number) {
  const value = view.values.q?.[state]?.[action] ?? null;
  return isLearned(view, view.visits[state]?.[action], value) ? value : null;
}

/** The part of a frame that only this layer needs. */
export const partFor = (name: LayerName) =>
  (({ "TD error": "td_error", Features: "footprint", Footprint: "footprint" }) as const)[
    name as "Features"
  ];

/** The exact values, followed by what the features can make of them. */
export const truthsOf = ({ scene }: View): Truth[] => [
  ...scene.truths,
  ...(scene.features?.fits ?? []).map((fit) => ({ ...(scene.truths[0] as Truth), ...fit })),
];

/** The layer whose values the method's updates change. */
export const ownLayer = (view: View): LayerName =>
  view.halves
    ? "Q₁ Q₂"
    : hasActionValues(view) && !plans(view) && !["tables", "star"].includes(view.scene.picture.kind)
      ? "Q"
      : "V";

export const layersOf = (view: View) =>
  LAYERS.filter((name) => {
    const { kind } = view.scene.picture;
    if (kind === "bandit") return name === ownLayer(view);
    if (name === "Q") return hasActionValues(view) && kind !== "tables" && kind !== "star";
    if (name === "Features") return Boolean(view.linear);
    if (name === "Footprint") return Boolean(view.linear || view.network);
    const hasNoPolicy = view.scene.is_handed && !view.values.q && !view.scene.method.evaluates;
    if (name === "Policy" && (kind === "star" || hasNoPolicy)) return false;
    if (name === "Q₁ Q₂") return Boolean(view.halves);
    if (name === "TD error") return !plans(view) && !view.scene.is_handed;
    if (name === "Visits") return !knowsAll(view);
    if (name === "Target") return Boolean(view.network?.target_q);
    if (name === "Replay") return Boolean(view.network);
    return name !== "Policy" || view.scene.actions.length > 1;
  });

const largest = (row: Shown[]) =>
  row.reduce<Shown>((top, x) => (x !== null && Math.abs(x) >= Math.abs(top ?? 0) ? x : top), null);

export function layerOf(name: LayerName, view: View, truth: Truth): Layer {
  const { values, visits, greedy, scene } = view;
  const byAction = hasActionValues(view);
  const scale = valueScale(view);
  const size = Math.max(-scale.low, scale.high);
  const formatFor = (limit: number) => (value: number) =>
    decimalsFor(limit) || Math.abs(value) >= 100
      ? fixed(value, decimalsFor(limit))
      : fixed(value, 1).replace(/\.0$/, "");
  const errorScale = (share: number): Scale => {
    const limit = roundUp(size * share);
    return { palette: "error", low: -limit, high: limit };
  };
  const visited = (state: number) =>
    (values.q?.[state] ?? [values.v[state]]).some((value) =>
      isLearned(view, sum(visits[state]), value),
    );
  const estimate = (state: number) => (visited(state) ? (values.v[state] ?? null) : null);
  const exactArrows = (state: number) => (scene.actions.length > 1 && truth.greedy[state]) || 0;
  const improves = byAction && !scene.method.evaluates;
  const arrows = improves ? (state: number) => (visited(state) && greedy[state]) || 0 : exactArrows;
  const initial = (state: number, action: number | null) =>
    (action === null ? values.v[state] : values.q?.[state]?.[action]) || null;
  const v: Layer = {
    caption: !byAction || plans(view) ? "V" : improves ? "V = max Q" : "V = Σ π Q",
    meaning: "the learned value of each state",
    blank: knowsAll(view) ? "" : "unvisited",
    scale,
    exists: (state, action) => !byAction || values.q?.[state]?.[action] != null,
    ofState: estimate,
    format: formatFor(size),
  };

  // The random policy's arrows would say nothing.
  const leads = (state: number) => exactArrows(state) % (2 ** scene.actions.length - 1);
  const followed = scene.method.evaluates && scene.picture.kind === "grid" && { arrows: leads };

  switch (name) {
    case "Q":
      return {
        ...v,
        isEstimate: !plans(view) && !view.halves,
        caption: view.halves ? "Q = (Q₁ + Q₂) / 2" : "Q",
        meaning: plans(view)
          ? "one step of look-ahead on V"
          : `each action's value; arrows ${improves ? "are greedy" : "are the policy"}`,
        arrows,
        initial,
        ofAction: (s, a) => learnedValue(view, s, a),
      };
    case "Q₁ Q₂":
      return { ...v, caption: "Q₁, Q₂", meaning: "each update changes one, and reads the other" };
    case "V":
      if (!plans(view)) return { ...v, isEstimate: !byAction, initial, ...followed };
      return {
        ...v,
        isEstimate: true,
        meaning: "each state's value so far",
        ...(improves ? { arrows } : followed),
      };
    case "Policy":
      return {
        ...v,
        caption: "Policy",
        meaning: improves ? "the greedy actions, ties included" : "the one being evaluated",
        arrows,
        format: null,
      };
    case "True":
      return {
        ...v,
        caption: truth.symbol,
        meaning: truth.label,
        blank: "value_error" in truth ? "never met" : "no finite value",
        ofState: (state) => truth.v[state] ?? null,
        arrows: exactArrows,
      };
    case "Error":
      return {
        ...v,
        caption: `V − ${truth.symbol}`,
        meaning: `the estimate minus ${truth.label}`,
        scale: errorScale(0.5),
        ofState(state) {
          const [learned, exact] = [
            view.linear ? (values.v[state] ?? null) : estimate(state),
            truth.v[state],
          ];
          return learned === null || exact == null ? null : learned - exact;
        },
      };
    case "TD error": {
      const table = view.td_error?.table ?? [];
      return {
        ...v,
        caption: scene.method.error_name,
        meaning: `target minus estimate, ${view.network ? "in the minibatch" : "at each value's last update"}`,
        blank: view.network ? "not sampled" : v.blank,
        scale: errorScale(0.2),
        ofState: (state) => largest(table[state] ?? []),
        ofAction: byAction ? (state, action) => table[state]?.[action] ?? null : undefined,
      };
    }
    case "Features":
      return {
        ...v,
        caption: "Shared features",
        meaning: `with ${scene.states[(view.latest.update ?? view.latest).state]}`,
        blank: "none",
        scale: sharingScale(view.footprint?.shared ?? []),
        isOwnScale: true,
        ofState: (state) => view.footprint?.shared?.[state] || null,
        boxes: view.linear?.boxes,
        only: "updated",
        format:
          Number(view.linear?.boxes.length) > 1 && scene.picture.kind === "grid"
            ? null
            : formatFor(1),
      };
    case "Footprint": {
      const table = view.footprint?.change ?? [];
      const most = roundUp(Math.abs(largest(table.map((row) => largest(row ?? []))) ?? 0)) || 1;
      return {
        ...v,
        caption: "Footprint",
        meaning: `how far the last ${plans(view) ? "sweep" : "update"} moved each value`,
        blank: "unmoved",
        scale: { palette: "error", low: -most, high: most },
        ofState: (state) => largest(table[state] ?? []) || null,
        ofAction:
          byAction && !plans(view) ? (state, action) => table[state]?.[action] || null : undefined,
        format: (value) => short(value, 2),
      };
    }
    case "Target": {
      const table = view.network?.target_q ?? [];
      return {
        ...v,
        meaning: "from the weights being learned, and from the copy that makes the targets",
        ofState: (state) => (table[state] ? Math.max(...(table[state] as number[])) : null),
        only: "source",
      };
    }
    case "Replay":
    case "Visits": {
      const most = withNeighbours(view)
        .flatMap((each) => each.visits)
        .reduce((top, row) => Math.max(top, sum(row)), 10);
      return {
        ...v,
        caption: name,
        meaning: view.network
          ? "the moves in the buffer; dots are the minibatch"
          : "how often each value has been updated",
        blank: view.network ? "none" : v.blank,
        dots: view.network?.minibatch,
        scale: { palette: "count", low: 1, high: 10 ** Math.ceil(Math.log10(most)) },
        ofState: (state) => sum(visits[state]) || null,
        ofAction: byAction ? (state, action) => visits[state]?.[action] || null : undefined,
        format: compact,
      };
    }
  }
}

/** The two pictures of a layer that has two, by caption. */
export function pairOf(name: LayerName, view: View, truth: Truth): Record<string, Layer> | null {
  if (name === "Target") {
    return {
      online: { ...layerOf("V", view, truth), only: "updated" },
      target: layerOf(name, view, truth),
    };
  }
  if (name !== "Q₁ Q₂") return null;
  const half = (number: number): Layer => {
    const q = view.halves?.[number - 1] ?? [];
    const v = q.map((row) => row && Math.max(...row.filter((value) => value !== null)));
    const layer = layerOf(hasActionValues(view) ? "Q" : "V", { ...view, values: { v, q } }, truth);
    const isChanged = view.latest.update?.half === number;
    return {
      ...layer,
      arrows: undefined,
      isEstimate: isChanged,
      only: isChanged ? "updated" : "source",
    };
  };
  return { "Q₁": half(1), "Q₂": half(2) };
}
