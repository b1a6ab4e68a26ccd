import type { Catalog, RunInfo, SweepInfo } from "../api/generated";
import { algorithmOf, type Request, worldId, worldOf } from "../state/request";

export const OWN_WORLD = "Your world";

const worldTitle = (catalog: Catalog, spec: Request) =>
  worldOf(catalog, spec)?.title ?? worldId(spec) ?? OWN_WORLD;

/** What a run does, for when it has no name. */
export function describeRun(catalog: Catalog, run: RunInfo): string {
  const spec = run.spec as Request;
  const method = algorithmOf(catalog, spec)?.title ?? spec.agent.algorithm;
  return `${method} · ${worldTitle(catalog, spec)}`;
}

export const runTitle = (catalog: Catalog, run: RunInfo) => run.name ?? describeRun(catalog, run);

export const describeSweep = (catalog: Catalog, { variants, specs }: SweepInfo) =>
  `${variants.join(" v ")} · ${worldTitle(catalog, specs[0] as Request)}`;

export const sweepTitle = (catalog: Catalog, sweep: SweepInfo) =>
  (sweep.name ?? describeSweep(catalog, sweep)).slice(0, 200);
