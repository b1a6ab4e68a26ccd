/** How likely each action is in one state: under the policy that acts, and the one that is learned. */

import type { Settings } from "../api/client";
import { short } from "../format";
import { actionColour } from "../network/palette";
import type { View } from "../state/view";
import { Track } from "../world/Bars";
import { epsilonGreedy, softmax } from "./policies";
import type { Inspection } from "./useInspection";

interface Props {
  view: View;
  title: string;
  rule: string;
  chances: number[] | null;
  q?: (number | null)[] | null;
}

const Table = ({ view, title, rule, chances, q }: Props) => (
  <table class="bars" aria-label={title}>
    <thead>
      <tr>
        <th colSpan={2}>
          {title} <small>{rule}</small>
        </th>
        <th />
        {q && <th class="muted">Q</th>}
      </tr>
    </thead>
    <tbody>
      {view.scene.actions.map((name, action) => {
        const chance = chances?.[action] ?? null;
        return (
          q?.[action] !== null && (
            <tr key={name}>
              <th scope="row">{name}</th>
              <Track
                low={0}
                high={1}
                origin={0}
                value={chance}
                other={null}
                colour={actionColour(action)}
              />
              <td data-chance>{chance === null ? "–" : `${short(100 * chance)}%`}</td>
              {q && <td class="muted">{short(q[action] ?? 0)}</td>}
            </tr>
          )
        );
      })}
    </tbody>
  </table>
);

/** A schedule's value is known from the latest move. */
function exploring({ scene, latest }: View, q: (number | null)[]) {
  const agent = scene.settings.agent as Settings;
  const isSoftmax = agent.exploration === "softmax";
  const given = isSoftmax ? agent.temperature : agent.epsilon;
  const rate = typeof given === "number" ? given : latest.move?.epsilon;
  if (rate == null) return { rule: "take a step to see it", chances: null };
  return isSoftmax
    ? { rule: `softmax, τ = ${short(rate)}`, chances: softmax(q, rate) }
    : { rule: `ε-greedy, ε = ${short(rate)}`, chances: epsilonGreedy(q, rate) };
}

export function Chances({ view, inspection }: { view: View; inspection: Inspection }) {
  const { target, behaviour, is_on_policy } = inspection.history?.policies ?? {};
  const q = view.values.q?.[inspection.state];
  const fixed = (chances: number[]) => ({ rule: "fixed", chances });
  const explores = exploring(view, q ?? []);
  const acts = behaviour ? fixed(behaviour) : explores;
  const greedy = { rule: "greedy", chances: epsilonGreedy(q ?? [], 0) };
  const learns = target ? fixed(target) : is_on_policy ? explores : greedy;
  const isOne = learns === acts || (target && String(target) === String(behaviour));
  return (
    <div class="chances">
      {inspection.history && (
        <>
          <Table {...{ view, q, ...acts }} title={isOne ? "Policy π" : "Behaviour b"} />
          {!isOne && <Table {...{ view, q, ...learns }} title="Target π" />}
        </>
      )}
    </div>
  );
}
