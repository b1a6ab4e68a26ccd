/** The address holds the settings: one parameter for each, under its own name. */

import type { Catalog } from "../api/generated";
import {
  featuresOf,
  optionsOf,
  parseValue,
  type Request,
  valueText,
  withSetting,
  worldId,
} from "./request";

// Servers refuse long addresses, but never see a fragment.
const LONGEST_QUERY = 2000;
// Mail and course systems add these to links. Any other unknown name is likely a typing error.
const TRACKER = /^(utm_|mc_|_)|clid$/;

/** The part of the page's path that follows the app's root. */
export const pagePath = () => location.pathname.slice(new URL(document.baseURI).pathname.length);

export const readQuery = ({ search, hash }: URL | Location): Record<string, string> =>
  Object.fromEntries(new URLSearchParams(search || (hash.includes("=") ? hash.slice(1) : "")));

export function queryOf(fields: object): string {
  const given = Object.entries(fields).filter(([, value]) => value != null);
  return String(new URLSearchParams(given.map(([name, value]) => [name, valueText(value)])));
}

export function queryAddress(page: string, fields: Record<string, unknown>): string {
  const query = queryOf(fields);
  return query ? `${page}${query.length > LONGEST_QUERY ? "#" : "?"}${query}` : page;
}

export function readAddress(catalog: Catalog, address: URL | Location): Request {
  const { env, algorithm, features, ...settings } = readQuery(address);
  const world = catalog.worlds.find(({ id }) => id === env);
  let request = {
    env: env ? parseValue(env) : catalog.worlds[0]?.id,
    agent: {
      algorithm: algorithm ?? (world?.algorithms ?? catalog.algorithms.map(({ id }) => id))[0],
    },
  } as Request;
  // The kind of features goes first, as it replaces their settings.
  for (const [name, text] of Object.entries({ ...(features && { features }), ...settings })) {
    if (TRACKER.test(name)) continue;
    request = withSetting(catalog, request, name, parseValue(text));
  }
  return request;
}

export function addressOf(request: Request): string {
  const { env, agent, ...run } = request;
  const { algorithm, ...learning } = agent;
  const { kind, ...resolution } = featuresOf(agent);
  const features = kind && kind !== "matrix" ? { features: kind, ...resolution } : {};
  const fields = {
    env: worldId(request) ?? env,
    algorithm,
    ...optionsOf(request),
    ...learning,
    ...features,
  };
  return queryAddress("./", { ...fields, ...run });
}
