import type { CaseResult } from "../api/generated";
import { decimalsFor, fixed, whole } from "../format";
import type { Comparison, Shown } from "./comparison";
import { variantColour } from "./figure";
import { scoredBy, scoredSeries } from "./queries";

const MOST_ROWS = 8;
const HIGHER_IS_BETTER = /return|predicted|obtained/;

function ScoreCell({
  result,
  span,
  label,
}: {
  result: CaseResult;
  span: "final" | "all";
  label: string;
}) {
  const [{ value, low, high }, { diverged }] = [result[span], result];
  if (value === null)
    return (
      <td class="muted" data-label={label}>
        {diverged ? `${whole(diverged)} diverged` : "–"}
      </td>
    );
  const spread = low === null || high === null ? 0 : high - low;
  const decimals = Math.max(
    0,
    spread > 1e-9 ? decimalsFor(spread) - 1 : decimalsFor(Math.abs(value)),
  );
  return (
    <td data-label={label}>
      <b>{fixed(value, decimals)}</b>{" "}
      {low !== null && high !== null && (
        <small>
          {fixed(low, decimals)} to {fixed(high, decimals)}
        </small>
      )}
    </td>
  );
}

/** Of a study: the case that was clicked, and each variant's best. */
function featured(
  { results: report, look: fetched, info }: Shown,
  comparison: Comparison,
): CaseResult[] {
  const results = report?.results ?? [];
  const { span, case: chosen, tab } = comparison.look.value;
  if (!info?.axes.length) return results;
  const picked = results.filter((result) => result.case === chosen);
  if (tab !== "Study") return picked.length ? picked : results.slice(0, MOST_ROWS);
  const sign = HIGHER_IS_BETTER.test(scoredSeries(fetched)) ? -1 : 1;
  const cost = (result: CaseResult) => sign * (result[span].value ?? sign * Number.MAX_VALUE);
  const ranked = results.toSorted((one, other) => cost(one) - cost(other));
  const bests = info.variants.flatMap(
    (_, variant) => ranked.find(({ place }) => place[0] === variant) ?? [],
  );
  return [...new Set([...bests, ...picked])];
}

export function Results({ comparison, shown }: { comparison: Comparison; shown: Shown }) {
  const rows = featured(shown, comparison);
  const { tab, span, case: chosen } = comparison.look.value;
  const isStudy = tab === "Study";
  const series = scoredSeries(shown.look);
  const all = `All ${scoredBy(shown.look)}s`;
  const extreme = HIGHER_IS_BETTER.test(series) ? "Highest" : "Lowest";
  const open = (result: CaseResult, seed: number) => comparison.openInLab(result.case, seed);
  if (!rows.length) return null;
  return (
    <div class="results">
      <table>
        <thead>
          <tr>
            <th>
              {isStudy
                ? `${extreme}, and the point that you click`
                : shown.results?.offered[series]}
            </th>
            <th>
              Last tenth <small>95% interval</small>
            </th>
            <th>
              {all} <small>95% interval</small>
            </th>
            <th>Seeds</th>
            {comparison.hasAddress && <th>Open a seed in the Lab</th>}
          </tr>
        </thead>
        <tbody>
          {rows.map((result, row) => (
            <tr key={result.case} aria-current={isStudy && result.case === chosen}>
              <th scope="row" title={result.label}>
                {!isStudy && <i style={{ background: variantColour(row) }} />}
                {result.label}
              </th>
              <ScoreCell result={result} span="final" label="Last tenth" />
              <ScoreCell result={result} span="all" label={all} />
              <td data-label="Seeds">{whole(result.seeds)}</td>
              {comparison.hasAddress && (
                <td class="seeds" data-label="Open in the Lab">
                  {(["best", "median", "worst"] as const).map((rank) => {
                    const seed = result[isStudy ? span : "final"][rank];
                    return (
                      <button
                        key={rank}
                        type="button"
                        disabled={seed === null}
                        title={`Seed ${seed}`}
                        onClick={() => open(result, seed ?? 0)}
                      >
                        {rank}
                      </button>
                    );
                  })}
                  <input
                    type="number"
                    min={0}
                    placeholder="no."
                    aria-label={`A seed of ${result.label}`}
                    onKeyDown={({ key, currentTarget }) =>
                      key === "Enter" &&
                      currentTarget.value &&
                      currentTarget.reportValidity() &&
                      open(result, currentTarget.valueAsNumber)
                    }
                  />
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
