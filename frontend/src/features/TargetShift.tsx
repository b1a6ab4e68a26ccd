import type { Update } from "../api/generated";
import { shiftTerms } from "../equation/terms";
import type { View } from "../state/view";

function meaning(update: Update, terminated: boolean): string {
  const { next_value, target, target_after, old, new: updated } = update;
  if (next_value === null || terminated) return "no estimate is in it, so the gradient is whole";
  if (target !== target_after) return "it moved too, which a semi-gradient ignores";
  return old === updated ? "no weight moved" : "it reads none of the weights that moved";
}

/** The target before and after the update. */
export function TargetShift({ view: { latest, veil } }: { view: View }) {
  const { update, move } = latest;
  if (update?.target == null || update.target_after == null || veil) return <p class="shift" />;
  const [before, after] = shiftTerms(update.target, update.target_after);
  return (
    <p class="shift">
      <b class="source">
        Target <span data-before>{before}</span> → <span data-after>{after}</span>
      </b>
      : {meaning(update, Boolean(move?.terminated))}.
    </p>
  );
}
