import { Trouble } from "../api/client";
import { sleep } from "../api/delays";
import { download } from "../download";
import type { Branch } from "../state/branch";
import { type Footage, filming } from "./pictures";

export const VIDEO = { width: 1920, height: 1080 };
const FRAMES_A_SECOND = 30;
const PICTURES_A_SECOND = 10;
/** A short run is shown a step at a time, but never slower than this. */
const LONGEST_PICTURE_SECONDS = 1;
const LAST_PICTURE_SECONDS = 1;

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
