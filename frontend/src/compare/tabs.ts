/** Which tabs a comparison has, and what going to one does to its form. */

import type { Catalog } from "../api/generated";
import { offers } from "../embed/options";
import { recorded } from "../state/recorded";
import { type Request, settingsOf, withSetting } from "../state/request";
import type { Comparison } from "./comparison";
import { type Draft, SPLIT, TABS, type Variant } from "./draft";
import { firstValues, givenIn, requestOf } from "./settings";

/** The form, with the axes' values of the case that was clicked. */
function atChosenCase(comparison: Comparison, catalog: Catalog, draft: Draft): Draft | null {
  const { info, results } = comparison.shown.value ?? {};
  const chosen = results?.results.find((each) => each.case === comparison.look.value.case);
  if (!chosen || !info?.axes.length || comparison.isStored) return null;
  const moved = (patch: Variant, isBase: boolean) =>
    info.axes.reduce(
      (sofar, { name, values }, at) =>
        isBase || givenIn(patch, name) !== undefined
          ? withSetting(catalog, sofar as Request, name, values[chosen.place[at + 1] ?? 0])
          : sofar,
      { env: draft.base.env, agent: {}, ...patch } as Variant,
    );
  const variants = draft.variants.map((variant) => {
    const { env, ...rest } = moved(variant, false);
    return variant.env ? { ...rest, env } : rest;
  });
  return { ...draft, base: moved(draft.base, true), variants };
}

export function openTab(comparison: Comparison, tab: (typeof TABS)[number]) {
  const [draft, catalog] = [comparison.draft.value, comparison.catalog.value as Catalog];
  const series =
    comparison.look.value.series === SPLIT && tab !== "Curves" ? { series: "error" } : {};
  const leavesStudy = tab !== "Study" && comparison.look.value.tab === "Study";
  const atCase = leavesStudy && draft && atChosenCase(comparison, catalog, draft);
  if (atCase) return comparison.edit(atCase, { tab, ...series });
  if (tab !== "Study" || !draft || Object.keys(draft.axes ?? {}).length)
    return comparison.view({ tab, ...series });
  const setting = settingsOf(catalog, requestOf(draft, draft.variants[0] ?? {})).find(
    ({ slider, in_view }) => slider && in_view,
  );
  const axes = setting && { [setting.name]: firstValues(comparison, setting) };
  comparison.edit({ ...draft, axes }, { tab, ...series });
}

export function tabsOf({ draft, source }: Comparison) {
  const isStudy = Boolean(source.value?.info?.axes.length);
  const has = recorded.value
    ? { Curves: !isStudy, Study: isStudy, Worlds: recorded.value.hasRuns }
    : { Curves: true, Study: Boolean(draft.value), Worlds: true };
  return TABS.filter((tab) => has[tab] && offers("tabs"));
}
