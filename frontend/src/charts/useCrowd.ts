import { useEffect, useState } from "preact/hooks";
import { call, sendAndForget } from "../api/client";
import type { CaseCurve, CurveReport, RunInfo, SweepInfo } from "../api/generated";
import { useLatest } from "../api/useLatest";
import { releasing } from "../leaving";
import type { View } from "../state/view";

// So that a run that is being changed again and again does not start a sweep each time.
const SETTLE_MILLISECONDS = 400;

/** Runs the same spec with many seeds, and returns the sweep's path. */
function useSweep(run: RunInfo, view: View, isWanted: boolean): string | null {
  const [started, setStarted] = useState<{ key: string; path: string } | null>(null);
  const all = run.spec.interventions as { changes: object }[];
  const interventions = all.filter(({ changes }) => Object.keys(changes).length);
  // Another viewer may have changed the run since its spec was last heard.
  const isCurrent = view.run === run.id && interventions.length === view.scene.changes.length;
  const base = { ...run.spec, interventions, seeds: view.scene.crowd };
  const key = isWanted && isCurrent && base.seeds ? JSON.stringify(base) : null;
  useEffect(() => {
    if (!key) return;
    let sweep: Promise<SweepInfo | null> | undefined;
    const timer = setTimeout(async () => {
      sweep = call<SweepInfo>("POST", "sweeps?keep=false", { base }).catch(() => null);
      const id = (await sweep)?.id;
      if (id) setStarted({ key, path: `sweeps/${id}` });
    }, SETTLE_MILLISECONDS);
    return releasing(() => {
      clearTimeout(timer);
      setStarted(null);
      sweep?.then((info) => info && sendAndForget("DELETE", `sweeps/${info.id}`));
    });
  }, [key]);
  return started?.key === key ? started.path : null;
}

/** The mean and the middle half of many seeds, by series: the run's own seeds, if it has some. */
export function useCrowd(
  run: RunInfo,
  view: View,
  series: string[],
  last: number,
  isWanted: boolean,
) {
  const { progress, network, status, scene, curves } = view;
  const seeds = Number(run.spec.seeds);
  const sweep = useSweep(run, view, isWanted && seeds === 1);
  // A network's seeds move together, so their mean is worth having at any time.
  const hasOwn = isWanted && seeds > 1 && (Boolean(network) || progress.seeds_done >= seeds - 1);
  const source = hasOwn ? `overlays/${run.id}` : sweep;
  const stage =
    network && status === "running"
      ? Math.floor(performance.now() / 1000)
      : `${progress.seeds_done} ${status} ${scene.changes.length}`;
  // Each seed is averaged as the run's own line is, so that the two can be compared.
  const query = `series=${series}&band=quartiles&smooth=${curves.width}&to=${last}&points=250`;
  const path = source && `${source}/curves?${query}&wait=${hasOwn ? 0 : 60}`;
  const latest = useLatest<CurveReport>(path, hasOwn && stage, 250);
  return source && latest?.path.startsWith(source) ? latest.reply.curves : NO_CURVES;
}

const NO_CURVES: CaseCurve[] = [];
