import katex from "katex";
import { useLayoutEffect } from "preact/hooks";
import { TEX_OPTIONS } from "../equation/Tex";
import { fontsLoaded } from "../state/theme";
import { useSize } from "../useSize";
import { anchorTo, placeIn } from "./place";

const SMALLEST_SCALE = 0.7;

function adopt(link: HTMLAnchorElement) {
  const [, lesson] = link.getAttribute("href")?.match(/^\/?lessons\/(.*)/) ?? [];
  if (lesson === undefined) return Object.assign(link, { target: "_blank", rel: "noreferrer" });
  const { href, onClick } = anchorTo(placeIn(lesson));
  return Object.assign(link, { href, onclick: onClick });
}

/** Or a line could begin with the comma that follows a formula. */
function keepPunctuation(math: Element) {
  const next = math.nextSibling;
  const marks = next instanceof Text && next.data.match(/^[,.;:?!)]+/)?.[0];
  if (!marks) return;
  next.deleteData(0, marks.length);
  math.append(marks);
}

/** A lesson's HTML, in which the server has left only its own markup, with its formulas typeset. */
export function Prose({ html }: { html: string }) {
  const [ref, { width }] = useSize();
  useLayoutEffect(() => {
    const prose = ref.current as HTMLElement;
    prose.innerHTML = html;
    for (const math of prose.querySelectorAll<HTMLElement>(".math")) {
      const displayMode = math.tagName === "DIV";
      katex.render(math.textContent ?? "", math, {
        ...TEX_OPTIONS,
        displayMode,
        throwOnError: false,
      });
    }
    prose.querySelectorAll("span.math").forEach(keepPunctuation);
    prose.querySelectorAll("a").forEach(adopt);
  }, [html]);
  useLayoutEffect(() => {
    for (const math of ref.current?.querySelectorAll<HTMLElement>("div.math") ?? []) {
      math.style.fontSize = "";
      const fit = math.clientWidth / math.scrollWidth;
      if (fit < 1) math.style.fontSize = `${Math.max(SMALLEST_SCALE, fit - 0.02)}em`;
    }
  }, [html, width, fontsLoaded.value]);
  return <div class="prose" ref={ref} />;
}
