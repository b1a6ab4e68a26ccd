import { useMemo } from "preact/hooks";
import type { History } from "../api/generated";
import { Chart } from "../charts/Chart";
import type { Drawing, Line, Mark } from "../charts/plot";
import { growingRange, valueRange } from "../charts/ranges";
import { lookaheadText } from "../equation/words";
import { whole } from "../format";
import { Icon } from "../Icon";
import { actionColour } from "../network/palette";
import type { Tools } from "../state/tools";
import { isPast, plans, type View } from "../state/view";
import { fixtureText } from "../world/readout";
import type { Inspection } from "./useInspection";

const NO_HISTORY: History = { step: [], v: [], q: null, visits: [], outcomes: [] };

function drawingsOf(view: View, { state, action, history }: Inspection): [Drawing, Drawing] {
  const { step, v, q, visits } = history ?? NO_HISTORY;
  const { scene } = view;
  // A class that is guessing must not read the answer here.
  const count = view.veil ? step.filter((at) => at < view.step).length : step.length;
  const line = (colour: string, y: Line["y"]) => ({
    colour,
    x: step.slice(0, count),
    y: y.slice(0, count),
  });
  const byAction = q !== null && !plans(view) && scene.actions.length > 1;
  const values = byAction
    ? scene.actions.map((_, each) =>
        line(
          actionColour(each),
          q.map((row) => row[each] ?? null),
        ),
      )
    : [line("curve", v)];
  const truth = scene.truths[0];
  const exact = byAction ? truth?.q?.[state]?.[action] : truth?.v[state];
  const label = byAction ? `true ${scene.actions[action]}` : "true";
  const drawing = (lines: Line[], marks: Mark[], anchor: number): Drawing => ({
    unit: "step",
    lines,
    marks,
    changes: scene.changes.map(({ step: at }) => ({ at, label: "" })),
    now: isPast(view) ? view.step : null,
    x: growingRange(step.at(-1) ?? 0, null),
    y: valueRange(
      lines.flatMap(({ y }) => y),
      [anchor],
      false,
    ),
  });
  return [
    drawing(values, exact == null ? [] : [{ label, value: exact }], exact ?? 0),
    drawing([line("text", visits)], [], 0),
  ];
}

/** One state: its values over time, its visits, and the sum behind the arrows on the world. */
export function Inspector(props: { view: View; inspection: Inspection; tools: Tools }) {
  const { view, inspection, tools } = props;
  const { scene, values } = view;
  const { state, action, history, outcomes } = inspection;
  const [estimates, visits] = useMemo(
    () => drawingsOf(view, inspection),
    [history, scene, action, view.veil, isPast(view) && view.step],
  );
  const fixture = fixtureText(view, state);
  const exists = (each: number) => history?.outcomes.some((outcome) => outcome.action === each);
  const nextValues = outcomes.map((to) => (to.terminated ? 0 : (values.v[to.next_state] ?? 0)));
  const count = view.visits[state]?.reduce((sum, each) => sum + each, 0) ?? 0;
  const seek = (step: number) =>
    tools.session.seek({ step: Math.min(view.progress.reached, Math.round(step)) });
  return (
    <section class="card inspector" aria-label="The selected state">
      <div class="heading">
        <h2>{scene.states[state]}</h2>
        {!fixture && scene.actions.length > 1 && (
          <fieldset class="actions" aria-label="The action whose backup is drawn">
            {scene.actions.map(
              (name, each) =>
                exists(each) && (
                  <button
                    key={name}
                    type="button"
                    aria-pressed={each === action}
                    onClick={() => {
                      tools.pinned.value = { state, action: each };
                    }}
                  >
                    {estimates.lines.length > 1 && <i style={{ background: actionColour(each) }} />}
                    {name}
                  </button>
                ),
            )}
          </fieldset>
        )}
        <button type="button" class="square" aria-label="Close" onClick={() => tools.pin(null)}>
          <Icon name="close" />
        </button>
      </div>
      {fixture ? (
        <p>{fixture}</p>
      ) : (
        <>
          <p class="backup">
            <b class="source">Backup</b>{" "}
            {outcomes.length > 0 && lookaheadText(scene, outcomes, nextValues)}
          </p>
          <div class="charts">
            <Chart
              title={estimates.lines.length > 1 ? "Q over time" : "V over time"}
              drawing={estimates}
              onPick={seek}
            />
            <Chart title={view.network ? "In the buffer" : "Visits"} drawing={visits} onPick={seek}>
              <span data-visits>{whole(count)}</span>
            </Chart>
          </div>
        </>
      )}
    </section>
  );
}
