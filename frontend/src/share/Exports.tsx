/** The files that work with no server. */

import { useRef, useState } from "preact/hooks";
import { attempt } from "../api/client";
import { queryOf } from "../state/address";
import { downloadFrom } from "./Download";
import { downloadStill } from "./pictures";
import type { Sharing } from "./sharing";
import { downloadVideo } from "./video";

const VIDEO_SECONDS = [5, 10, 30, 60];

interface Props {
  sharing: Sharing;
  options: object;
  /** Null unless the author has typed one. */
  title: string | null;
}

export function Exports({ sharing, options, title }: Props) {
  const { trouble, path, canGoOn, footage: filmed } = sharing;
  const footage = filmed && { ...filmed, caption: () => filmed.caption(title || undefined) };
  const name =
    (title || sharing.title)
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .slice(0, 60)
      .replace(/^-|-$/g, "") || "tdlab";
  const [isWhole, setWhole] = useState(true);
  const [seconds, setSeconds] = useState(10);
  const [busy, setBusy] = useState<{ with: string; progress?: number } | null>(null);
  const isCancelled = useRef(false);
  const make = (kind: string, action: () => Promise<unknown>) => async () => {
    isCancelled.current = false;
    setBusy({ with: kind });
    await attempt(trouble, action).finally(() => setBusy(null));
  };
  const goesOn = (progress: number) => {
    setBusy({ with: "video", progress });
    return !isCancelled.current;
  };
  const query = queryOf({ ...options, title, whole: (canGoOn && isWhole) || null });
  return (
    <section aria-label="Files that need no server">
      <h2>Without a server</h2>
      <fieldset class="row" disabled={Boolean(busy)}>
        <button
          type="button"
          onClick={make("file", () => downloadFrom(`${path}/export.html?${query}`, `${name}.html`))}
        >
          HTML file
        </button>
        {canGoOn && (
          <label class="switch">
            <input type="checkbox" checked={isWhole} onChange={() => setWhole(!isWhole)} />
            to the run's end
          </label>
        )}
        {footage && (
          <>
            <span class="joined">
              <button
                type="button"
                onClick={make("video", () => downloadVideo(footage, name, seconds, goesOn))}
              >
                Video
              </button>
              <select
                aria-label="Length of the video"
                value={seconds}
                onChange={({ currentTarget }) => setSeconds(Number(currentTarget.value))}
              >
                {VIDEO_SECONDS.map((length) => (
                  <option key={length} value={length}>
                    {length} s
                  </option>
                ))}
              </select>
            </span>
            <button type="button" onClick={make("picture", () => downloadStill(footage, name))}>
              PNG
            </button>
            <span class="muted">of this page</span>
          </>
        )}
      </fieldset>
      {busy && (
        <div class="row" role="status">
          Making the {busy.with}
          {busy.progress === undefined ? <progress /> : <progress value={busy.progress} />}
          {busy.with === "video" && (
            <button
              type="button"
              onClick={() => {
                isCancelled.current = true;
              }}
            >
              Cancel
            </button>
          )}
        </div>
      )}
    </section>
  );
}
