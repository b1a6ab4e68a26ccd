import { useState } from "preact/hooks";
import { attempt, call } from "../api/client";
import type { ShareInfo } from "../api/generated";
import { queryOf } from "../state/address";
import { Allowance, Copyable } from "./parts";
import type { Sharing } from "./sharing";

/** The browser writes the markup, so a title stays text. */
export function snippetOf(url: string, title: string): string {
  const frame = document.createElement("iframe");
  const attributes = {
    src: url,
    title,
    width: "100%",
    height: "560",
    style: "border: 0",
    allow: "fullscreen; loopback-network; local-network",
    // Or Quarto would try to copy it into a self-contained page.
    "data-external": "1",
  };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  return frame.outerHTML;
}

interface LinkProps {
  sharing: Pick<Sharing, "kind" | "targets" | "trouble" | "onShared">;
  title: string;
  options: object;
}

export function Links({ sharing, title, options }: LinkProps) {
  const [share, setShare] = useState<ShareInfo | null>(null);
  const { kind, targets, trouble } = sharing;
  const create = () =>
    attempt(trouble, async () => {
      setShare(await call<ShareInfo>("POST", "shares", { kind, targets, title }));
      await sharing.onShared?.();
    });
  const revoke = () =>
    attempt(trouble, () => call("DELETE", `shares/${share?.id}`).then(() => setShare(null)));
  const query = queryOf({ ...options, title: title === share?.title ? null : title });
  const url = share?.url.replace("#", query ? `?${query}#` : "#") ?? "";
  return (
    <section aria-label="Link">
      <h2>Live, with a copy for each reader</h2>
      {share ? (
        <>
          <Copyable label="Link" text={url} />
          <Copyable label="Embed" text={snippetOf(url, title)} />
          {share.is_local && (
            <p class="warning">
              These work only on this computer, while tdlab runs. For anyone else, use{" "}
              {kind === "lesson" ? <code>tdlab export</code> : "the HTML file"}.
            </p>
          )}
          <div class="row">
            <Allowance share={share} trouble={trouble} onChange={setShare} />
            <button type="button" class="last" onClick={revoke}>
              Revoke
            </button>
          </div>
        </>
      ) : (
        <div class="row">
          <button type="button" class="primary" onClick={create}>
            Make a link
          </button>
          <span class="muted">
            {kind !== "lesson" && "This stores it. "}Links are listed under Runs.
          </span>
        </div>
      )}
    </section>
  );
}
