import type { Catalog, RunInfo, SweepInfo } from "../api/generated";
import type { Branch } from "../state/branch";
import {
  algorithmOf,
  type Request,
  settingsOf,
  settingValue,
  valueText,
  worldId,
  worldOf,
} from "../state/request";

export const OWN_WORLD = "Your world";

export const worldTitle = (catalog: Catalog, spec: Request) =>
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

/** What is on show, and its main settings but for those `left` out. */
export function captionOf(
  catalog: Catalog | null,
  { scene, settings }: Branch,
  left: string[] = [],
) {
  const [spec, method] = [settings.value, scene.value?.method];
  const world = catalog ? worldTitle(catalog, spec) : (worldId(spec) ?? OWN_WORLD);
  const details = (method?.in_view ?? []).flatMap((name) => {
    const setting = catalog && settingsOf(catalog, spec).find((each) => each.name === name);
    if (!setting || left.includes(name)) return [];
    const value = settingValue(catalog, spec, name);
    if (typeof value === "boolean") return `${value ? "" : "no "}${setting.label}`;
    return `${setting.symbol || setting.label} = ${valueText(value).replace(/ over .*/, "")}`;
  });
  if (!catalog) details.push(`γ = ${spec.gamma}`);
  return { title: method ? `${method.title} · ${world}` : world, details };
}
