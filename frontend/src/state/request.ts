/** Reads and changes a run's request by the name of a setting, wherever that setting lives. */

import type { Settings } from "../api/client";
import type { Catalog, Setting } from "../api/generated";

export interface Request extends Settings {
  env: string | { id?: string; options?: Settings };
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

export const settingsOf = (catalog: Catalog, request: Request): Setting[] => [
  ...(algorithmOf(catalog, request)?.settings ?? []),
  ...catalog.settings,
  ...(worldOf(catalog, request)?.settings ?? []),
];

export const settingValue = (catalog: Catalog, spec: Request, name: string): unknown =>
  spec.agent[name] ?? spec[name] ?? optionsOf(spec)[name] ?? worldOf(catalog, spec)?.defaults[name];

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
  if (catalog.algorithms.some(({ settings }) => has(settings, name))) {
    return { ...request, agent: { ...request.agent, [name]: value } };
  }
  const isBudget = name === "episodes" || name === "steps";
  return { ...request, ...(isBudget && value != null && NO_BUDGET), [name]: value };
}

const NO_BUDGET = { episodes: null, steps: null };

/** Settings that suited the old world seldom suit the new one, so it starts from its defaults. */
export function withWorld(catalog: Catalog, request: Request, env: string): Request {
  const able = catalog.worlds.find(({ id }) => id === env)?.algorithms ?? [];
  const { algorithm } = request.agent;
  const agent = { algorithm: able.includes(algorithm) ? algorithm : (able[0] ?? algorithm) };
  return { env, agent, seed: request.seed };
}

/** Settings carry over only between methods that run at one pace: a table's α would wreck a network. */
export function withAlgorithm(catalog: Catalog, request: Request, algorithm: string): Request {
  const next = catalog.algorithms.find(({ id }) => id === algorithm);
  if (next?.watch_speed !== algorithmOf(catalog, request)?.watch_speed) {
    return { env: request.env, agent: { algorithm }, seed: request.seed };
  }
  const shared = Object.entries(request.agent).filter(([name]) => has(next?.settings, name));
  return { ...request, agent: { ...Object.fromEntries(shared), algorithm } };
}

/** Such a run has stopped learning by its end, so it can only be run again for longer. */
export const endsFrozen = (spec: Request) => / to 0 over /.test(String(spec.agent.alpha));

/** Default ramps stretch with the budget, so they are written down, to keep the run the same. */
export function doubled(request: Request, spec: Request): [Request, Settings] {
  const unit = spec.episodes ? "episodes" : "steps";
  const budget = { [unit]: 2 * Number(spec[unit]) };
  const ramps = Object.entries(spec.agent).filter(([, value]) => String(value).includes(" over "));
  const agent = { ...request.agent, ...Object.fromEntries(ramps) };
  return [{ ...request, ...budget, agent }, budget];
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
