/** The live half of a step. */

import { Stage } from "../compare/Stage";
import { FigureAct } from "../embed/acts";
import { Notice } from "../lab/Notice";
import { Panels } from "../lab/Panels";
import { useShortcuts } from "../lab/shortcuts";
import { Transport } from "../lab/Transport";
import { captionOf, OWN_WORLD, worldTitle } from "../runs/title";
import { recorded } from "../state/recorded";
import type { Request } from "../state/request";
import type { Tools } from "../state/tools";
import { isOver } from "../state/view";
import type { StepAct } from "./act";
import { Sliders } from "./Sliders";

function RunPanels({ tools }: { tools: Tools }) {
  useShortcuts(tools);
  return (
    <>
      <Panels tools={tools} />
      <Transport tools={tools} />
      <Notice session={tools.session} />
    </>
  );
}

/** What is on show, and the main settings that have no slider. */
function describe({ inner, view }: StepAct): string[] {
  if (inner instanceof FigureAct) {
    const [catalog, info] = [inner.comparison.catalog.value, inner.comparison.source.value?.info];
    return catalog && info ? [worldTitle(catalog, info.specs[0] as Request)] : [];
  }
  const { branch, catalog } = inner.transport;
  if (!branch?.scene.value) return [];
  const moved = view.sliders.map(({ name }) => name);
  const { title, details } = captionOf(catalog.value, branch, moved);
  return view.names.length ? title.split(" · ").slice(1) : [...title.split(" · "), ...details];
}

function isDone({ inner }: StepAct) {
  return inner instanceof FigureAct
    ? inner.comparison.standing.value?.status === "finished"
    : isOver(inner.views[0]?.status ?? "paused");
}

export function Showing({ act }: { act: StepAct }) {
  const [{ inner }, opened, trouble] = [act, act.opened.value, act.trouble.value];
  const isFigure = inner instanceof FigureAct;
  const canRunAgain = act.view.is_slow && opened && !opened.recording && isDone(act);
  const source = opened?.recording ? "recorded" : opened?.is_kept && canRunAgain && "kept result";
  const description = [...describe(act), source]
    .filter((each) => each && each !== OWN_WORLD)
    .join(" · ")
    .replaceAll(" = ", "\u00a0=\u00a0");
  return (
    <section
      class={`lab showing ${isFigure ? "compare" : ""}`}
      aria-label="The step's view"
      aria-busy={act.isWaiting.value}
    >
      <div class="knobs">
        <Sliders act={act} />
        <small title={[description, recorded.value?.note].filter(Boolean).join(". ")}>
          {description}
        </small>
        {canRunAgain && (
          <button type="button" onClick={act.runAgain}>
            Run again
          </button>
        )}
      </div>
      {!opened ? (
        <p class="card unopened" role={trouble ? "alert" : "status"}>
          {trouble ?? "Starting. The first network takes a few seconds to load."}
        </p>
      ) : isFigure ? (
        <main>
          <Stage comparison={inner.comparison} hasTable />
          {trouble && (
            <p class="notice trouble" role="alert">
              {trouble}
            </p>
          )}
        </main>
      ) : (
        <RunPanels tools={inner.tools} />
      )}
    </section>
  );
}
