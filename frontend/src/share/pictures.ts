/** Pictures of the panels as they stand, so that they show what the page does. */

import { download } from "../download";
import { font } from "../lettering";
import type { Branch } from "../state/branch";
import { oversampling } from "../state/display";
import { ink } from "../state/theme";
import type { Size } from "../useSize";

export interface Footage {
  selector: string;
  branches(): Branch[];
  pause(): Promise<unknown>;
  /** What stands on the left, and on the right. */
  caption(title?: string): [string, string];
}

const STILL_SCALE = 2;
const CAPTION = 44;

const drawn = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/** Copying only the properties that any style sets makes a picture several times quicker. */
function usedProperties(): string[] {
  const names = new Set(["text-anchor", "translate", "scale", "rotate", "stroke-dasharray"]);
  const collect = ({
    cssRules = [],
    style = [],
  }: {
    cssRules?: Iterable<object>;
    style?: Iterable<string>;
  }) => {
    for (const name of style) names.add(name);
    for (const rule of cssRules) collect(rule);
  };
  for (const sheet of document.styleSheets) collect(sheet);
  for (const element of document.querySelectorAll<HTMLElement>("[style]")) collect(element);
  return [...names].filter((name) => !/^(--|animation|transition|mask|scroll)/.test(name));
}

/** `action` gets a function that takes a picture of the present moment, with its caption. */
export async function filming(
  footage: Footage,
  sizeFor: (width: number, height: number) => Size,
  action: (canvas: HTMLCanvasElement, shoot: () => Promise<void>) => Promise<void>,
) {
  const { createContext, destroyContext, domToCanvas } = await import("modern-screenshot");
  const element = document.querySelector(footage.selector) as HTMLElement;
  const [width, height] = [element.offsetWidth, element.offsetHeight + CAPTION];
  const canvas = Object.assign(document.createElement("canvas"), sizeFor(width, height));
  const scale = Math.min(canvas.width / width, canvas.height / height);
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.translate((canvas.width - scale * width) / 2, (canvas.height - scale * height) / 2);
  context.scale(scale, scale);
  document.documentElement.dataset.films = "true";
  oversampling.value = Math.max(1, scale / devicePixelRatio);
  await drawn();
  const camera = await createContext(element, {
    scale,
    drawImageInterval: 0,
    includeStyleProperties: usedProperties(),
  });
  const shoot = async () => {
    await drawn();
    // A copy of a menu shows its attribute, and not what has been chosen.
    for (const option of element.querySelectorAll("option"))
      option.toggleAttribute("selected", option.selected);
    const [picture, [left, right]] = [await domToCanvas(camera), footage.caption()];
    context.fillStyle = ink(footage.selector === ".panels" ? "page" : "card");
    context.fillRect(-canvas.width, -canvas.height, 3 * canvas.width, 3 * canvas.height);
    context.drawImage(picture, 0, CAPTION, width, height - CAPTION);
    Object.assign(context, { font: font(18, 600), fillStyle: ink("text"), textAlign: "right" });
    context.fillText(right, width - 20, 0.66 * CAPTION);
    context.textAlign = "left";
    context.fillText(left, 20, 0.66 * CAPTION, width - 60 - context.measureText(right).width);
  };
  try {
    await action(canvas, shoot);
  } finally {
    destroyContext(camera);
    oversampling.value = 1;
    delete document.documentElement.dataset.films;
  }
}

export const downloadStill = (footage: Footage, name: string) =>
  filming(
    footage,
    (width, height) => ({ width: STILL_SCALE * width, height: STILL_SCALE * height }),
    async (canvas, shoot) => {
      await shoot();
      canvas.toBlob((image) => image && download(image, `${name}.png`));
    },
  );
