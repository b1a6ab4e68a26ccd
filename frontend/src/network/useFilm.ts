import { useEffect, useState } from "preact/hooks";
import { call } from "../api/client";
import { sleep } from "../api/delays";
import type { Film, Shot } from "../api/generated";
import { shared } from "../api/token";
import { isAwake } from "../state/display";
import { recorded } from "../state/recorded";
import { isOver, isRacing, type View } from "../state/view";

export interface Playing {
  index: number;
  shot: Shot;
  previous: Shot;
  /** The observations so far. */
  path: number[][];
}

const REST_MILLISECONDS = 500;
// A poor policy wanders for ever, and by then there is a better one to see.
const LONGEST_WHILE_TRAINING_SECONDS = 5;

/**
 * Plays greedy episodes of the latest weights, one after another, at `pace` steps a second.
 * It is null while the run's own moves are slow enough to watch.
 */
export function useFilm(view: View, pace: number, watchableSpeed?: number): Playing | null {
  const [playing, setPlaying] = useState<Playing | null>(null);
  const { run } = view;
  const training = isRacing(view, watchableSpeed);
  const actsOnWeights = view.scene.picture.kind === "simulated" && !view.scene.method.evaluates;
  const isWanted =
    isAwake.value &&
    shared.value?.kind !== "class" &&
    Boolean(view.network || actsOnWeights) &&
    ((training && !recorded.value) || isOver(view.status));
  useEffect(() => {
    if (!isWanted) return;
    let isShown = true;
    let index = 0;
    const next = (luck: number) =>
      call<Film>("GET", `runs/${run}/film?luck=${luck}`).catch(() => null);
    (async () => {
      for (let luck = 0; isShown; luck++) {
        const shots = (await next(luck))?.shots ?? [];
        const count = Math.min(
          shots.length,
          training ? LONGEST_WHILE_TRAINING_SECONDS * pace : shots.length,
        );
        const began = performance.now();
        for (let at = 0, shown = -1; isShown && at < count; ) {
          if (at !== shown) {
            const [shot, previous] = [shots[at], shots[Math.max(0, at - 1)]] as [Shot, Shot];
            setPlaying({
              index: index++,
              shot,
              previous,
              path: shots.slice(0, at + 1).map(({ observation }) => observation),
            });
          }
          // A hidden tab gets no animation frames, so it asks for no more films.
          await new Promise(requestAnimationFrame);
          shown = at;
          at = Math.floor(((performance.now() - began) / 1000) * pace);
        }
        await sleep(shots.length ? REST_MILLISECONDS : 4 * REST_MILLISECONDS);
      }
    })();
    return () => {
      isShown = false;
      setPlaying(null);
    };
  }, [run, isWanted, training, pace]);
  return isWanted ? playing : null;
}
