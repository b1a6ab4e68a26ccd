import { COMBINED } from "../api/generated";
import { queryOf } from "../state/address";
import { type Look, RETURNS, SPLIT } from "./draft";

const POINTS = 800;

export const scoredSeries = ({ series }: Look) =>
  ({ [SPLIT]: "error", [RETURNS]: "return" })[series] ?? series;

/** Scores count each episode once, or each step if that is what the curves go by. */
export const scoredBy = ({ tab, series, by }: Look) =>
  tab === "Curves" && series !== SPLIT ? by : "episode";

export function curvesQuery(look: Look, points = POINTS): string {
  const { series, centre, band, smooth, from, to } = look;
  const by = series === SPLIT ? "episode" : look.by;
  const fields = {
    series: COMBINED[series as typeof SPLIT]?.join() ?? series,
    by,
    centre,
    band,
    smooth,
    points,
    to,
    from: from && Math.max(0, from),
  };
  return queryOf(fields);
}
