/** What the Share panel needs to know of a run, or of a comparison. */

import type { Signal } from "@preact/signals";
import type { Catalog, ShareInfo } from "../api/generated";
import type { Comparison, Source } from "../compare/comparison";
import { changedLook } from "../compare/draft";
import { FIGURE_CONTROLS, FIGURE_PANELS, RUN_CONTROLS, RUN_PANELS } from "../embed/options";
import { whole } from "../format";
import { captionOf, runTitle, sweepTitle } from "../runs/title";
import type { Branch } from "../state/branch";
import { trainsNetwork } from "../state/request";
import type { Tools } from "../state/tools";
import { episodeOf, type View } from "../state/view";
import type { Footage } from "./pictures";

export interface Sharing {
  kind: ShareInfo["kind"];
  targets: string[];
  /** Under `api/`. */
  path: string;
  /** It changes when a link that was made no longer shows the same. */
  version: string;
  title: string;
  panels: Record<string, string>;
  controls: Record<string, string>;
  /** What else an embed needs, to look as this does. */
  look: Record<string, unknown>;
  /** What is on show but is left out. */
  note: string | null;
  step: number;
  /** Whether an export could hold steps that have not been taken yet. */
  canGoOn: boolean;
  trouble: Signal<string | null>;
  /** Null if nothing moves. */
  footage: Footage | null;
  onShared?(): Promise<unknown>;
}

const placeOf = (view: View | null | undefined) =>
  view ? `${view.scene.unit} ${whole(episodeOf(view))} · step ${whole(view.step)}` : "";

export function runSharing({ session, layer, pinned, aspect }: Tools, branch: Branch): Sharing {
  const [catalog, run] = [session.catalog.value as Catalog, branch.run.value];
  const shown = () => [branch, session.family.twin.value].flatMap((each) => each ?? []);
  return {
    kind: "run",
    targets: [run.id],
    path: `runs/${run.id}`,
    version: run.id + JSON.stringify(run.spec),
    title: runTitle(catalog, run),
    panels: RUN_PANELS,
    controls: RUN_CONTROLS,
    look: {
      speed: session.speed.value === 10 ? null : (session.speed.value ?? "max"),
      layer: layer.value,
      ...(pinned.value && {
        state: branch.scene.value?.states[pinned.value.state],
        aspect: aspect.value,
      }),
    },
    note: session.family.twin.value && `Links and the HTML file hold ${branch.name} alone.`,
    get step() {
      return branch.view.peek()?.step ?? 0;
    },
    canGoOn: !trainsNetwork(run.spec),
    trouble: session.trouble,
    footage: {
      selector: ".panels",
      branches: shown,
      pause: session.pause,
      caption(given) {
        const { title, details } = captionOf(catalog, branch);
        return [[given ?? run.name ?? title, ...details].join(" · "), placeOf(branch.view.value)];
      },
    },
    onShared: session.noteStored,
  };
}

export function figureSharing(comparison: Comparison, { path, info }: Source): Sharing {
  const { troupe, look, catalog } = comparison;
  const labels = comparison.shown.value?.results?.results.map(({ label }) => label);
  const title = info
    ? sweepTitle(catalog.value as Catalog, info)
    : (labels?.join(" v ").slice(0, 200) ?? "Runs");
  return {
    kind: info ? "sweep" : "overlay",
    targets: String(decodeURIComponent(path).split("/")[1]).split(","),
    path: decodeURIComponent(path),
    version: path,
    title,
    panels: FIGURE_PANELS,
    controls: FIGURE_CONTROLS,
    look: { ...changedLook(look.value), ...(info?.axes.length && { tab: look.value.tab }) },
    note: null,
    step: 0,
    canGoOn: false,
    trouble: comparison.trouble,
    footage:
      look.value.tab === "Worlds"
        ? {
            selector: ".stages",
            branches: () => troupe.branches.value,
            pause: troupe.pause,
            caption: (given) => [given ?? title, ""],
          }
        : null,
    onShared: comparison.noteStored,
  };
}
