import type { Truth } from "../api/generated";
import { dark } from "../state/theme";
import type { View } from "../state/view";
import { Bars } from "./Bars";
import { colourer } from "./colours";
import { learnedValue } from "./layers";
import { marksOf, roleOf } from "./marks";
import { valueScale } from "./scales";

/** One state's action values beside the exact ones, for worlds whose cells are too small for them. */
export function ActionBars({ view, truth, state }: { view: View; truth: Truth; state: number }) {
  const scale = valueScale(view);
  const colour = colourer(scale, dark.value);
  const marks = marksOf(view);
  const bars = view.scene.actions.map((name, action) => {
    const value = learnedValue(view, state, action);
    const role = roleOf(marks, state, action);
    const other = truth.q?.[state]?.[action] ?? null;
    return { name, value, other, colour: colour(value ?? 0).css, class: role };
  });
  const limit = Math.max(-scale.low, scale.high);
  const shown = bars.flatMap(({ value, other }) => [value ?? 0, other ?? 0]);
  const low = shown.some((value) => value < 0) ? -limit : scale.low;
  const high = shown.some((value) => value > 0) ? limit : scale.high;
  const title = view.scene.states[state] ?? "";
  return <Bars title={title} otherLabel="true" bars={bars} low={low} high={high} origin={0} />;
}
