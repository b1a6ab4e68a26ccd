import type { Truth } from "../api/generated";
import { decimalsFor, fixed } from "../format";
import { dark } from "../state/theme";
import type { View } from "../state/view";
import { colourer } from "./colours";
import { valueScale } from "./layers";
import { marksOf } from "./marks";

/** One state's action values beside the exact ones, for worlds whose cells are too small for them. */
export function ActionBars({ view, truth, state }: { view: View; truth: Truth; state: number }) {
  const scale = valueScale(view);
  const colour = colourer(scale, dark.value);
  const limit = Math.max(-scale.low, scale.high);
  const decimals = decimalsFor(limit) + 1;
  const marks = marksOf(view);
  const shown = [...(view.values.q?.[state] ?? []), ...(truth.q?.[state] ?? [])];
  const low = shown.some((value) => (value ?? 0) < 0) ? -limit : scale.low;
  const high = shown.some((value) => (value ?? 0) > 0) ? limit : scale.high;
  const share = (value: number) => 100 * Math.max(0, Math.min(1, (value - low) / (high - low)));
  const roleOf = (action: number) =>
    (["updated", "source"] as const).find(
      (role) => marks?.[role]?.state === state && marks[role]?.action === action,
    );
  return (
    <table class="bars">
      <thead>
        <tr>
          <th colSpan={2}>{view.scene.states[state]}</th>
          <th>Q</th>
          <th>true</th>
        </tr>
      </thead>
      <tbody>
        {view.scene.actions.map((name, action) => {
          const value = view.visits[state]?.[action] ? view.values.q?.[state]?.[action] : null;
          const exact = truth.q?.[state]?.[action];
          const [zero, end] = [share(0), share(value ?? 0)];
          const bar = { left: `${Math.min(zero, end)}%`, width: `${Math.abs(end - zero)}%` };
          return (
            <tr key={name} class={roleOf(action)}>
              <th scope="row">{name}</th>
              <td>
                <div class={value == null ? "track hatched" : "track"}>
                  <i style={{ ...bar, background: colour(value ?? 0).css }} />
                  {exact != null && <u style={{ left: `${share(exact)}%` }} />}
                </div>
              </td>
              <td>{value == null ? "–" : fixed(value, decimals)}</td>
              <td class="muted">{exact == null ? "–" : fixed(exact, decimals)}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
