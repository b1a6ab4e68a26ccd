import type { Catalog } from "../api/generated";
import { whole } from "../format";
import { describeRun } from "../runs/title";
import { labEntries } from "../state/memory";
import type { Session } from "../state/session";

/** A guest has no list of runs, so this leads back to what its browser has kept. */
export function Earlier({ session, onPick }: { session: Session; onPick(): void }) {
  const others = labEntries().filter(([key]) => key !== history.state?.key);
  if (!others.length) return null;
  return (
    <>
      <h2>Your earlier work</h2>
      {others.toReversed().map(([key, { branches, current }]) => {
        const run = branches[current]?.run;
        const open = () => {
          onPick();
          session.returnTo(key);
        };
        return (
          run && (
            <button key={key} type="button" onClick={open}>
              {describeRun(session.catalog.value as Catalog, run)}{" "}
              <small>step {whole(run.step)}</small>
            </button>
          )
        );
      })}
    </>
  );
}
