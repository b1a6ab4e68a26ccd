import { useEffect, useRef, useState } from "preact/hooks";
import { call, sleep } from "../api/client";
import type { ValueMap } from "../api/generated";

const GAP_MILLISECONDS = 200;

/** The map of the latest network. It is fetched again when the run has moved, one at a time. */
export function useMap(run: string, step: number, x: number, y: number): ValueMap | null {
  const [map, setMap] = useState<ValueMap | null>(null);
  const wanted = useRef("");
  const isFetching = useRef(false);
  wanted.current = `runs/${run}/map?x=${x}&y=${y}#${step}`;
  useEffect(() => {
    if (isFetching.current) return;
    isFetching.current = true;
    (async () => {
      for (let asked = ""; asked !== wanted.current; await sleep(GAP_MILLISECONDS)) {
        asked = wanted.current;
        await call<ValueMap>("GET", asked).then(setMap, () => {});
      }
      isFetching.current = false;
    })();
  }, [wanted.current]);
  return map;
}
