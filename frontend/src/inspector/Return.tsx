/** The return of the latest episode that came through a state, term by term. */

import { capitalised, short, whole } from "../format";
import type { View } from "../state/view";
import { useSize } from "../useSize";
import { Track } from "../world/Bars";
import { useDraws, WAITING } from "./useDraws";
import type { Inspection } from "./useInspection";

const ROW = 25;
const sum = (terms: { term: number }[]) => terms.reduce((total, { term }) => total + term, 0);

export function Return({ view, inspection }: { view: View; inspection: Inspection }) {
  const [ref, { height }] = useSize();
  const { gamma, visits, isWaiting } = useDraws(view, inspection);
  const visit = visits.find(({ episode }) => episode === visits.at(-1)?.episode);
  const terms = (visit?.hops() ?? []).map(({ to, reward }, k) => ({
    name: `→ ${view.scene.states[to]}`,
    reward: reward as number | null,
    weight: gamma ** k,
    term: gamma ** k * reward,
  }));
  const room = Math.max(3, Math.floor(height / ROW) - 2);
  const hidden = terms.length > room ? terms.slice(room - 2, -1) : [];
  const rest = {
    name: `${whole(hidden.length)} moves`,
    reward: null,
    weight: 0,
    term: sum(hidden),
  };
  const rows = hidden.length ? terms.toSpliced(room - 2, hidden.length, rest) : terms;
  const sizes = [0, sum(terms), ...rows.flatMap(({ reward, term }) => [reward ?? 0, term])];
  const scale = { low: Math.min(...sizes), high: Math.max(...sizes), origin: 0 };
  return (
    <div
      class="terms"
      aria-busy={isWaiting}
      ref={ref}
      style={{ "--row": `${Math.min(38, height / (rows.length + 2))}px` }}
    >
      <table class="bars">
        <thead>
          <tr>
            <th colSpan={2}>
              {visit
                ? `Episode ${whole(visit.episode)}`
                : isWaiting
                  ? capitalised(WAITING)
                  : "No visit yet"}
            </th>
            <th>R</th>
            <th>
              γ<sup>k</sup>
            </th>
            <th>
              γ<sup>k</sup>R
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, reward, weight, term }, at) => (
            <tr key={at}>
              <th scope="row">{name}</th>
              <Track {...scale} value={term} other={reward} colour="var(--curve)" />
              <td class="muted">{reward === null ? "…" : short(reward)}</td>
              <td class="muted">{reward === null ? "…" : short(weight)}</td>
              <td>{short(term)}</td>
            </tr>
          ))}
          <tr class="total" hidden={isWaiting && !visit}>
            <th scope="row">{visit?.return == null ? "So far" : "G"}</th>
            <Track {...scale} value={sum(terms)} other={null} colour="var(--updated)" />
            <td />
            <td />
            <td data-return>{short(sum(terms))}</td>
          </tr>
        </tbody>
      </table>
    </div>
  );
}
