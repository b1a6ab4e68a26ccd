/** The settings of a comparison's variants, as far as the page can tell without the server. */

import type { Catalog, Setting } from "../api/generated";
import {
  agentValue,
  featuresOf,
  optionsOf,
  type Request,
  settingsOf,
  settingValue,
} from "../state/request";
import type { Comparison } from "./comparison";
import { algorithmIn, axisValues, type Draft, type Variant } from "./draft";

export interface FormProps {
  comparison: Comparison;
  catalog: Catalog;
  draft: Draft;
}

/** A variant as a request, as far as the page can tell. Its last spec knows the default features. */
export const requestOf = (draft: Draft, variant: Variant, spec?: Request) =>
  ({
    env: draft.base.env ?? variant.env ?? "",
    agent: {
      algorithm: algorithmIn(draft, variant),
      features:
        variant.agent?.features ?? draft.base.agent?.features ?? featuresOf(spec?.agent).kind,
    },
  }) as Request;

/** What a patch, or the base, says of a setting. Undefined if nothing. */
export const givenIn = (patch: Variant, name: string) =>
  agentValue(patch.agent, name) ??
  patch[name] ??
  (patch.env ? optionsOf(patch as Request)[name] : undefined) ??
  undefined;

export const specsOf = ({ source }: Comparison) => (source.value?.info?.specs ?? []) as Request[];

/** Whether a slider for this must reach the small step sizes of features. */
export const isFine = ({ name }: Setting, spec?: Request) =>
  name === "alpha" && (featuresOf(spec?.agent).kind ?? "table") !== "table";

/** The settings that any variant has, each once. */
export function settingsIn({ comparison, catalog, draft }: FormProps): Setting[] {
  const specs = specsOf(comparison);
  const all = draft.variants.flatMap((variant, at) =>
    settingsOf(catalog, requestOf(draft, variant, specs[at])),
  );
  return all.filter(({ name }, at) => all.findIndex((other) => other.name === name) === at);
}

/** A few values to begin a study with: the slider's range, or else some about the present one. */
export function firstValues(
  comparison: Comparison,
  { name, slider, kind, choices }: Setting,
): unknown[] {
  if (kind === "switch") return [false, true];
  if (choices.length) return choices;
  // Far above these, an episode is a long random walk.
  if (name === "epsilon") return [0.01, 0.03, 0.1, 0.2, 0.3];
  const spec = comparison.source.value?.info?.specs[0] as Request | undefined;
  const present =
    Number.parseFloat(
      String(spec && settingValue(comparison.catalog.value as Catalog, spec, name)),
    ) || 0;
  const [, high = 0] = slider ?? [];
  if (kind === "integer" && slider) return [1, 2, 4, 8, 16, 32].filter((value) => value <= high);
  if (slider && high <= 2 && (present === 0 || present >= 0.02))
    return axisValues(`${high / 10} to ${high} in 10`);
  const scaled = [0.25, 0.5, 1, 2, 4].map((factor) => factor * (present || 0.1));
  return [
    ...new Set(
      scaled.map((value) => (kind === "integer" ? Math.ceil(value) : Number(value.toPrecision(6)))),
    ),
  ];
}
