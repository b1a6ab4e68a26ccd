import "katex/dist/katex.min.css";
import katex from "katex";
import { useLayoutEffect, useRef } from "preact/hooks";
import { fontsLoaded } from "../state/theme";
import type { View } from "../state/view";
import { useSize } from "../useSize";
import { NO_TERMS, type Terms, termsOf } from "./terms";
import { moveText, reasonText } from "./words";

const MACROS = {
  "\\updated": "\\htmlClass{updated}{#1}",
  "\\source": "\\htmlClass{source}{#1}",
  // The outer braces keep the space before an operator out of the slot.
  "\\slot": "{\\htmlData{slot=#1}{0}}",
};

/** Typesets once, and then only swaps the numbers in the slots, which is fast enough for 60 Hz. */
function Tex({ tex, terms, width }: { tex: string; terms?: Terms; width: number }) {
  const ref = useRef<HTMLDivElement>(null);
  const shrink = useRef(1);
  useLayoutEffect(() => {
    shrink.current = 1;
    katex.render(tex, ref.current as HTMLElement, {
      macros: { ...MACROS },
      output: terms ? "html" : "htmlAndMathml",
      strict: false,
      trust: ({ command }) => command === "\\htmlClass" || command === "\\htmlData",
    });
  }, [tex, width, fontsLoaded.value]);
  useLayoutEffect(() => {
    const line = ref.current as HTMLElement;
    for (const slot of line.querySelectorAll<HTMLElement>("[data-slot]")) {
      const text = terms?.[slot.dataset.slot as string] ?? "?";
      if (slot.textContent !== text) slot.textContent = text;
    }
    // It only ever shrinks, so that the line does not breathe as its numbers change.
    if (width) shrink.current = Math.min(shrink.current, width / line.offsetWidth);
    line.style.scale = String(shrink.current);
  });
  return <div class="tex" ref={ref} />;
}

export function Equation({ view }: { view: View }) {
  const [ref, { width }] = useSize();
  const { scene, step, latest } = view;
  const { move, update } = latest;
  const terms = update ? termsOf(update, scene.gamma) : NO_TERMS;
  const isFresh = Boolean(update) && (update?.step === step || Boolean(view.network));
  const place = update && scene.states[update.state];
  const sample = update &&
    view.network &&
    view.network.capacity > 1 && { ...update, action: update.column };
  // A method that learns at the end of the episode last updated some other state.
  const elsewhere =
    update && !view.network && (!isFresh || update.state !== move?.state) ? ` of ${place}` : "";
  const title = sample
    ? "One move of the minibatch"
    : `${isFresh || !update ? "This" : "Last"} update${elsewhere}`;
  const shown = sample || move;
  return (
    <section class="card equation" aria-label="The latest update">
      <div class="heading">
        <h2>{title}</h2>
        {shown && <b data-move>{moveText(scene, shown)}</b>}
      </div>
      <div class="lines" ref={ref} data-stale={!isFresh}>
        <Tex tex={scene.method.equation} width={width} />
        <Tex tex={scene.method.worked} terms={terms} width={width} />
      </div>
      <p class="reason">{reasonText(view)}</p>
      <p class="unseen" aria-live={view.status === "paused" ? "polite" : "off"}>
        {isFresh &&
          `${place} went from ${terms.old} to ${terms.new}: target ${terms.target}, ` +
            `${scene.method.error_name} ${terms.delta}, step size ${terms.alpha}.`}
      </p>
    </section>
  );
}
