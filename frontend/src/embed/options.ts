/** What the author of an embed has chosen to show. Anywhere else, everything is on show. */

import { signal } from "@preact/signals";
import { Trouble } from "../api/client";
import { ASPECTS, LAYERS } from "../api/generated";
import type { Question } from "../state/quiz";
import type { Aspect } from "../state/tools";
import type { LayerName } from "../world/layers";

export const RUN_PANELS = { world: "World", equation: "Equation", curves: "Curves" };
export const FIGURE_PANELS = { figure: "Figure", table: "Table" };

const TRANSPORT = { play: "Play", step: "Step", timeline: "Timeline", speed: "Speed" };
const ALWAYS = { ...TRANSPORT, restart: "Restart", layers: "Layers", present: "Present" };
export const RUN_CONTROLS = {
  ...ALWAYS,
  settings: "Sliders",
  more: "All settings",
  worlds: "Worlds",
  methods: "Methods",
  fork: "Fork",
  drive: "Drive",
  edit: "Edit",
  guess: "Guess",
  code: "Code",
  longer: "Go on",
  aspects: "State tabs",
};
export const FIGURE_CONTROLS = {
  ...ALWAYS,
  settings: "Sliders",
  more: "All settings",
  worlds: "Worlds",
  methods: "Methods",
  tabs: "Tabs",
  options: "Axes",
};
export const USUAL_CONTROLS = [...Object.keys(ALWAYS), "settings", "longer", "aspects", "tabs"];
export const THEMES = ["light", "dark", "auto"];

type Name = keyof (typeof RUN_PANELS &
  typeof FIGURE_PANELS &
  typeof RUN_CONTROLS &
  typeof FIGURE_CONTROLS);

const chosen = signal<Set<string> | null>(null);

export const offers = (name: Name | "text") => chosen.value?.has(name) ?? true;
/** A setting may also be named by itself. */
export const offersSetting = (name: string, isInView: boolean) =>
  chosen.value?.has(name) || (isInView && offers("settings"));

export interface Options {
  autoplay: boolean;
  step: number | "end";
  speed: number | null | undefined;
  title: string | null;
  layer: LayerName | null;
  state: string | null;
  aspect: Aspect;
  charts: string[] | null;
  guess: Question | null;
}

const listed = (text: string) => text.split(/[\s,]+/).filter(Boolean);

function check(option: string, given: string[], known: string[]) {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new Trouble(`${option}: There is no “${unknown}”. The choices are ${known.join(", ")}.`, 0);
}

function count(option: string, text: string): number {
  if (Number(text) >= 0 && Number.isFinite(Number(text))) return Number(text);
  throw new Trouble(`${option}: “${text}” is not a number of 0 or more.`, 0);
}

function isOn(option: string, text: string): boolean {
  check(option, [text], ["true", "false", "1", "0"]);
  return text === "true" || text === "1";
}

export function asksForDark(theme = "light"): boolean {
  check("theme", [theme], THEMES);
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  return theme === "dark" || (theme === "auto" && prefersDark);
}

/** `settings` are the names of those that there are. */
export function applyOptions(
  query: Record<string, string>,
  allPanels: string[],
  settings: string[],
): Options {
  const { autoplay = "true", step = "0", speed, title = null, layer, text = "true" } = query;
  const { state = null, aspect = "Over time", charts, guess } = query;
  const panels = query.panels ? listed(query.panels) : allPanels;
  const controls = query.controls === undefined ? USUAL_CONTROLS : listed(query.controls);
  const allControls = Object.keys({ ...RUN_CONTROLS, ...FIGURE_CONTROLS });
  check("panels", panels, allPanels);
  check(
    "controls",
    controls.filter((name) => !settings.includes(name)),
    allControls,
  );
  check("layer", layer ? [layer] : [], [...LAYERS]);
  check("aspect", [aspect], [...ASPECTS]);
  check("guess", guess ? [guess] : [], ["action", "value"]);
  chosen.value = new Set([...panels, ...controls, ...(isOn("text", text) ? ["text"] : [])]);
  return {
    autoplay: isOn("autoplay", autoplay),
    step: step === "end" ? step : Math.floor(count("step", step)),
    state,
    aspect: aspect as Aspect,
    charts: charts ? listed(charts) : null,
    guess: (guess as Question) || null,
    speed: speed === "max" ? null : speed ? count("speed", speed) || undefined : undefined,
    title,
    layer: (layer as LayerName) || null,
  };
}
