import "katex/dist/katex.min.css";
import katex from "katex";
import { useLayoutEffect, useRef } from "preact/hooks";
import { fontsLoaded } from "../state/theme";
import type { Terms } from "./terms";

const MACROS = {
  "\\updated": "\\htmlClass{updated}{#1}",
  "\\source": "\\htmlClass{source}{#1}",
  // The outer braces keep the space before an operator out of the slot.
  "\\slot": "{\\htmlData{slot=#1}{0}}",
};

export const TEX_OPTIONS: katex.KatexOptions = {
  macros: MACROS,
  strict: false,
  trust: ({ command }) => command === "\\htmlClass" || command === "\\htmlData",
};

interface Props {
  tex: string;
  terms: Terms;
  width: number;
  /** Whether a screen reader gets it as MathML, which knows nothing of the slots. */
  isSpoken?: boolean;
}

/** Typesets once, and then only swaps the numbers in the slots, which is fast enough for 60 Hz. */
export function Tex({ tex, terms, width, isSpoken }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  const shrink = useRef(1);
  useLayoutEffect(() => {
    shrink.current = 1;
    const output = isSpoken ? "htmlAndMathml" : "html";
    katex.render(tex, ref.current as HTMLElement, { ...TEX_OPTIONS, output });
  }, [tex, width, fontsLoaded.value]);
  useLayoutEffect(() => {
    const line = ref.current as HTMLElement;
    for (const slot of line.querySelectorAll<HTMLElement>("[data-slot]")) {
      const text = terms[slot.dataset.slot as string] ?? "?";
      if (slot.textContent !== text) slot.textContent = text;
    }
    // It only ever shrinks, so that the line does not breathe as its numbers change.
    if (width) shrink.current = Math.min(shrink.current, width / line.offsetWidth);
    line.style.scale = String(shrink.current);
  });
  return <div class="tex" ref={ref} />;
}
