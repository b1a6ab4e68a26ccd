import { useState } from "preact/hooks";
import { offers } from "../embed/options";
import { roundUp, whole } from "../format";
import { recorded } from "../state/recorded";
import type { Session } from "../state/session";
import { isOver, isPast, type View } from "../state/view";

const SHORTEST = 50;

/** The run's steps so far, to scrub through. Its length grows in round steps, so it seldom moves. */
export function Timeline({ session, view }: { session: Pick<Session, "seek">; view: View }) {
  const [dragged, setDragged] = useState<number | null>(null);
  const { step, scene, progress } = view;
  const { reached } = progress;
  const [ended, setEnded] = useState<string | null>(null);
  const frontier = `${view.run} ${reached}`;
  if (isOver(view.status) && ended !== frontier) setEnded(frontier);
  if (!offers("timeline")) return null;
  const length =
    ended === frontier || recorded.value ? reached || 1 : Math.max(SHORTEST, roundUp(reached));
  const share = (steps: number) => steps / length;
  const places = new Set(scene.changes.map((change) => share(change.step).toFixed(3)));
  return (
    <div
      class="timeline"
      data-past={isPast(view)}
      style={{ "--shown": share(dragged ?? step), "--reached": share(reached) }}
    >
      {[...places].map((place) => (
        <i key={place} style={{ "--at": place }} />
      ))}
      <input
        type="range"
        aria-label="Timeline"
        aria-valuetext={`step ${whole(step)} of ${whole(reached)}`}
        max={length}
        value={dragged ?? Math.min(step, length)}
        onInput={async ({ currentTarget }) => {
          const goal = Math.min(reached, currentTarget.valueAsNumber);
          currentTarget.valueAsNumber = goal;
          setDragged(goal);
          await session.seek({ step: goal });
          // Its frame is drawn a moment after the reply.
          setTimeout(() => setDragged((now) => (now === goal ? null : now)), 100);
        }}
      />
    </div>
  );
}
