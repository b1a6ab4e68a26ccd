import type { CodeLine } from "../api/generated";
import { isPlaying, type View } from "../state/view";

type Stage = CodeLine["stage"];

/** What the latest step went through, and what it came to: the lines that the equation shows. */
export function stagesOf({ step, veil, latest }: View): { passed: Stage[]; current: Stage[] } {
  const { update, backup, traces = [], planned = [] } = latest;
  if (veil?.hides === "action") return { passed: [], current: ["choose"] };
  if (!step) return { passed: [], current: ["start"] };
  if (backup) return { passed: [], current: [backup.kind === "improve" ? "improve" : "update"] };
  if (update?.step !== step) return { passed: ["choose"], current: ["move"] };
  const after: Stage[] = veil ? [] : planned.length ? ["plan"] : traces.length ? ["trace"] : [];
  return { passed: ["choose", "move"], current: ["update", ...after] };
}

export function Pseudocode({ view }: { view: View }) {
  const { passed, current } = stagesOf(view);
  // One step at a time, the light runs down the lines in their order.
  const runs = !isPlaying(view.status) && !view.veil;
  let order = 0;
  return (
    <ol class="pseudocode" key={runs && view.step} data-runs={runs} aria-label="Pseudocode">
      {view.scene.method.pseudocode.map(({ text, depth, stage }, index) => {
        const [isPassed, isCurrent] = [passed.includes(stage), current.includes(stage)];
        return (
          <li
            key={index}
            class={isPassed ? "passed" : undefined}
            aria-current={isCurrent ? "step" : undefined}
            style={{ "--depth": depth, "--order": isPassed || isCurrent ? order++ : 0 }}
          >
            {text}
          </li>
        );
      })}
    </ol>
  );
}
