import type { Catalog, RunInfo } from "../api/generated";
import { algorithmOf, type Request, worldId, worldOf } from "../state/request";

export const OWN_WORLD = "Your world";

/** What a run does, for when it has no name. */
export function describeRun(catalog: Catalog, run: RunInfo): string {
  const spec = run.spec as Request;
  const method = algorithmOf(catalog, spec)?.title ?? spec.agent.algorithm;
  return `${method} · ${worldOf(catalog, spec)?.title ?? worldId(spec) ?? OWN_WORLD}`;
}

export const runTitle = (catalog: Catalog, run: RunInfo) => run.name ?? describeRun(catalog, run);
