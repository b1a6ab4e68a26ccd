import { useMemo } from "preact/hooks";
import type { History } from "../api/generated";
import { Chart } from "../charts/Chart";
import type { Drawing, Line, Mark } from "../charts/plot";
import { growingRange, valueRange } from "../charts/ranges";
import { offers } from "../embed/options";
import { lookaheadText } from "../equation/words";
import { whole } from "../format";
import { actionColour } from "../network/palette";
import { sum } from "../numbers";
import type { Tools } from "../state/tools";
import { isOver, isPast, plans, type View } from "../state/view";
import type { Inspection } from "./useInspection";

const NO_HISTORY: History = { step: [], v: [], q: null, visits: [], outcomes: [], policies: null };

function drawingsOf(
  view: View,
  { state, action, history }: Inspection,
  hidesFuture: boolean,
): [Drawing, Drawing] {
  const { step, v, q, visits } = history ?? NO_HISTORY;
  const { scene } = view;
  // A class that is guessing must not read the answer here.
  const count = step.filter((at) =>
    view.veil ? at < view.step : !hidesFuture || at <= view.step,
  ).length;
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
    x: growingRange(step.at(-1) ?? 0, (isOver(view.status) && step.at(-1)) || null),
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

/** A state's values and visits over time, and the sum behind the arrows on the world. */
export function OverTime(props: { view: View; inspection: Inspection; tools: Tools }) {
  const { view, inspection, tools } = props;
  const { scene, values } = view;
  const { state, action, history, outcomes } = inspection;
  const [estimates, visits] = useMemo(
    () => drawingsOf(view, inspection, tools.hidesFuture),
    [history, scene, action, view.veil, isPast(view) && view.step],
  );
  const nextValues = outcomes.map((to) => (to.terminated ? 0 : (values.v[to.next_state] ?? 0)));
  const count = sum(view.visits[state]);
  const seek = (step: number) =>
    tools.session.seek({ step: Math.min(view.progress.reached, Math.round(step)) });
  const isWhole = offers("aspects");
  return (
    <>
      {isWhole && (
        <p class="backup">
          <b class="source">Backup</b>{" "}
          {outcomes.length > 0 && lookaheadText(scene, outcomes, nextValues)}
        </p>
      )}
      <div class="charts" data-alone={!isWhole}>
        <Chart
          title={estimates.lines.length > 1 ? "Q over time" : "V over time"}
          drawing={estimates}
          onPick={seek}
        />
        {isWhole && (
          <Chart title={view.network ? "In the buffer" : "Visits"} drawing={visits} onPick={seek}>
            <span data-visits>{whole(count)}</span>
          </Chart>
        )}
      </div>
    </>
  );
}
