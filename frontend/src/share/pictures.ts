/** Stills and videos of the panels as they stand, so that they show what the page does. */

import { sleep, Trouble } from "../api/client";
import { font } from "../compare/paint";
import { download } from "../download";
import type { Branch } from "../state/branch";
import { oversampling } from "../state/display";
import { ink } from "../state/theme";

export interface Footage {
  selector: string;
  branches(): Branch[];
  pause(): Promise<unknown>;
  /** What stands on the left, and on the right. */
  caption(title?: string): [string, string];
}

const VIDEO = { width: 1920, height: 1080 };
const STILL_SCALE = 2;
const CAPTION = 44;
const FRAMES_A_SECOND = 30;
const PICTURES_A_SECOND = 10;
/** A short run is shown a step at a time, but never slower than this. */
const LONGEST_PICTURE_SECONDS = 1;
const LAST_PICTURE_SECONDS = 1;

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
async function filming(
  footage: Footage,
  sizeFor: (width: number, height: number) => typeof VIDEO,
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

async function showStep(branch: Branch, step: number) {
  const shown = (await branch.seekOrEnd(step)).step;
  while (branch.view.value?.step !== shown && branch.connection.value !== "lost") await sleep(4);
}

/** H.264 in MP4, from the first step to the latest. `goesOn` hears the progress, and may cancel. */
export async function downloadVideo(
  footage: Footage,
  name: string,
  seconds: number,
  goesOn: (progress: number) => boolean,
) {
  const { BufferTarget, CanvasSource, canEncodeVideo, Mp4OutputFormat, Output } = await import(
    "./mp4"
  );
  if (!(await canEncodeVideo("avc", VIDEO))) {
    const fix = "Use Chrome, Edge or Safari, over HTTPS or on localhost.";
    throw new Trouble(`This browser cannot make H.264 video here. ${fix}`, 0);
  }
  await footage.pause();
  const branches = footage.branches();
  const runs = await Promise.all(branches.map((branch) => branch.control({ action: "pause" })));
  const last = Math.max(...runs.map(({ reached }) => reached));
  const count = Math.min(last, seconds * PICTURES_A_SECOND);
  const each = Math.min(LONGEST_PICTURE_SECONDS, seconds / count);
  const film = async (canvas: HTMLCanvasElement, shoot: () => Promise<void>) => {
    const [format, target] = [new Mp4OutputFormat({ fastStart: "in-memory" }), new BufferTarget()];
    const output = new Output({ format, target });
    const source = new CanvasSource(canvas, { codec: "avc", bitrate: 6e6 });
    output.addVideoTrack(source, { frameRate: FRAMES_A_SECOND });
    await output.start();
    for (let [picture, frame] = [0, 0]; picture <= count; picture++) {
      if (!goesOn(picture / (count + 1))) return output.cancel();
      const step = Math.round((picture * last) / (count || 1));
      await Promise.all(branches.map((branch) => showStep(branch, step)));
      await shoot();
      // Slide programs want a steady rate of frames, so each picture is repeated.
      const end = picture * each + (picture < count ? each : LAST_PICTURE_SECONDS);
      for (; frame < end * FRAMES_A_SECOND; frame++) {
        await source.add(frame / FRAMES_A_SECOND, 1 / FRAMES_A_SECOND);
      }
    }
    await output.finalize();
    download(new Blob([target.buffer as ArrayBuffer], { type: "video/mp4" }), `${name}.mp4`);
  };
  await filming(footage, () => VIDEO, film).finally(() =>
    Promise.all(branches.map((branch, at) => branch.seekOrEnd(runs[at]?.step ?? 0))),
  );
}
