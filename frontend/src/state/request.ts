/** Reads and changes a run's request by the name of a setting, wherever that setting lives. */

import type { Settings } from "../api/client";
import type { Catalog, Setting } from "../api/generated";

export interface Request extends Settings {
  env: string | { id?: string; options?: Settings; grid?: object; mdp?: object };
  agent: Settings & { algorithm: string };
}

/** Null for a world that is not from the catalogue. */
export const worldId = ({ env }: Request) => (typeof env === "string" ? env : (env.id ?? null));

export const optionsOf = ({ env }: Request) => (typeof env === "string" ? {} : (env.options ?? {}));

export const worldOf = (catalog: Catalog, request: Request) =>
  catalog.worlds.find(({ id }) => id === worldId(request));

export const algorithmOf = (catalog: Catalog, request: Request) =>
  catalog.algorithms.find(({ id }) => id === request.agent.algorithm);

const has = (settings: Setting[] | undefined, name: string) =>
  settings?.some((setting) => setting.name === name);

/** A kind may be written alone, and so may a matrix. */
export function featuresOf(agent: Settings | undefined): Settings {
  const features = agent?.features ?? {};
  if (Array.isArray(features)) return { kind: "matrix", rows: features };
  return typeof features === "string" ? { kind: features } : (features as Settings);
}

/** What an agent says of a setting of its own or of its features, which go by their kind. */
export const agentValue = (agent: Settings | undefined, name: string) =>
  name === "features" ? featuresOf(agent).kind : (agent?.[name] ?? featuresOf(agent)[name]);

export function settingsOf(catalog: Catalog, request: Request): Setting[] {
  const world = worldOf(catalog, request);
  const kind = catalog.features.find(({ id }) => id === featuresOf(request.agent).kind);
  const withItsOwn = (features: Setting) => [
    { ...features, choices: world?.features ?? features.choices },
    ...(kind?.settings ?? []),
  ];
  return [
    ...(algorithmOf(catalog, request)?.settings ?? []).flatMap((setting) =>
      setting.name === "features" ? withItsOwn(setting) : setting,
    ),
    ...catalog.settings,
    ...(world?.settings ?? []),
  ];
}

export const settingValue = (catalog: Catalog, spec: Request, name: string): unknown =>
  agentValue(spec.agent, name) ??
  spec[name] ??
  optionsOf(spec)[name] ??
  worldOf(catalog, spec)?.defaults[name];

/** Null goes back to the default. An unknown name is passed on, for the server to explain. */
export function withSetting(
  catalog: Catalog,
  request: Request,
  name: string,
  value: unknown,
): Request {
  const world = worldOf(catalog, request);
  if (world && has(world.settings, name)) {
    return { ...request, env: { id: world.id, options: { ...optionsOf(request), [name]: value } } };
  }
  const kind = catalog.features.find(({ settings }) => has(settings, name));
  if (kind) {
    const features = { kind: kind.id, ...featuresOf(request.agent), [name]: value };
    return { ...request, agent: { ...request.agent, features } };
  }
  if (catalog.algorithms.some(({ settings }) => has(settings, name))) {
    // A matrix is only ever offered where it is the world's own.
    const given = name === "features" && value === "matrix" ? null : value;
    return { ...request, agent: { ...request.agent, [name]: given } };
  }
  const isBudget = name === "episodes" || name === "steps";
  return { ...request, ...(isBudget && value != null && NO_BUDGET), [name]: value };
}

const NO_BUDGET = { episodes: null, steps: null };

/** A step size that suits one kind of features would wreck another, and so might its traces. */
export const withFeatures = (catalog: Catalog, request: Request, kind: unknown) =>
  withSetting(
    catalog,
    { ...request, agent: omit(request.agent, FIT_THE_FEATURES) as Request["agent"] },
    "features",
    kind,
  );

const FIT_THE_FEATURES = ["alpha", "traces", "visits", "initial_value"];

const omit = (settings: Settings, names: string[]) =>
  Object.fromEntries(Object.entries(settings).filter(([name]) => !names.includes(name)));

/** The same change as a merge patch. */
export function settingPatch(catalog: Catalog, spec: Request, name: string, value: unknown) {
  const bare = { env: worldId(spec) ?? {}, agent: {} } as Request;
  const { env, ...patch } = withSetting(catalog, bare, name, value);
  return env === bare.env ? patch : { env };
}

/** Settings that suited the old world seldom suit the new one, so it starts from its defaults. */
export function withWorld(catalog: Catalog, request: Request, env: Request["env"]): Request {
  const able = worldOf(catalog, { ...request, env })?.algorithms ?? [];
  const { algorithm } = request.agent;
  // A method that the last world forced on the user is not their choice.
  const wasForced = worldOf(catalog, request)?.algorithms.length === 1;
  const isAble = !able.length || (able.includes(algorithm) && !wasForced);
  const agent = isAble
    ? { algorithm, ...pick(request.agent, variantSettings(catalog)) }
    : { algorithm: able[0] as string };
  return { env, agent, seed: request.seed };
}

const pick = (settings: Settings, names: string[]) =>
  Object.fromEntries(Object.entries(settings).filter(([name]) => names.includes(name)));

/** Those that give a method another name. */
const variantSettings = ({ algorithms }: Catalog) =>
  algorithms.flatMap(({ variants }) => Object.values(variants).flatMap(Object.keys));

/** Settings carry over only between methods that run at one pace: a table's α would wreck a network. */
export function withAlgorithm(
  catalog: Catalog,
  request: Request,
  algorithm: string,
  variant: Settings = {},
): Request {
  const [old, next] = [request.agent.algorithm, algorithm].map((name) =>
    catalog.algorithms.find(({ id }) => id === name),
  );
  const isAlike = next?.watch_speed === old?.watch_speed;
  // A policy carries over to a method that needs one. To any other it would mean "do not improve".
  const keepsFeatures = has(next?.settings, "features");
  const losesFeatures = !keepsFeatures && (featuresOf(request.agent).kind ?? "table") !== "table";
  const carries = ({ name, optional }: Setting) => {
    if (name === "policy") return !optional;
    if (name === "features") return isAlike || featuresOf(request.agent).kind !== "table";
    if (losesFeatures && FIT_THE_FEATURES.includes(name)) return false;
    return isAlike && !variantSettings(catalog).includes(name);
  };
  const names = next?.settings.filter(carries).map(({ name }) => name) ?? [];
  const agent = { ...pick(request.agent, names), ...variant, algorithm };
  const { env, gamma, seed } = request;
  return isAlike ? { ...request, agent } : { env, gamma, seed, agent };
}

export const isRamp = (value: unknown) => String(value).includes(" over ");

/** Such a run has stopped learning by its end, so it can only be run again for longer. */
export const endsFrozen = (spec: Request) => / to 0 over /.test(String(spec.agent.alpha));

export function doubledBudget(spec: Request): Settings {
  const unit = spec.episodes ? "episodes" : "steps";
  return { [unit]: 2 * Number(spec[unit]) };
}

/** Text from a form or an address: JSON if it reads as JSON, and otherwise as it is. */
export function parseValue(text: string): unknown {
  try {
    return JSON.parse(text.trim().replaceAll("−", "-") || "null");
  } catch {
    return text;
  }
}

export const valueText = (value: unknown) =>
  typeof value === "string" ? value : value == null ? "" : JSON.stringify(value);

export const isObject = (value: unknown): value is Settings =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const trainsNetwork = ({ agent }: Settings) => "device" in (agent as Settings);

export const labelOf = ({ label, symbol }: Pick<Setting, "label" | "symbol">) =>
  `${label} ${symbol}`.trim();
