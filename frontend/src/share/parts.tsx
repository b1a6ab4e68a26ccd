/** What the panels that hand out links have in common. */

import type { Signal } from "@preact/signals";
import { useId, useRef, useState } from "preact/hooks";
import { attempt, call } from "../api/client";
import type { ShareInfo } from "../api/generated";

export function Copyable({ label, text }: { label: string; text: string }) {
  const [id, field] = [useId(), useRef<HTMLInputElement>(null)];
  const [copied, setCopied] = useState("");
  const copy = async () => {
    field.current?.select();
    // Without HTTPS there is no clipboard, and the text is left selected.
    await navigator.clipboard?.writeText(text).then(
      () => setCopied(text),
      () => {},
    );
  };
  return (
    <div class="copyable">
      <label for={id}>{label}</label>
      <input id={id} ref={field} readOnly value={text} onFocus={() => field.current?.select()} />
      <button type="button" aria-label={`Copy ${label}`} onClick={copy}>
        {copied === text ? "Copied" : "Copy"}
      </button>
    </div>
  );
}

export function confirmRevoking({ kind }: ShareInfo, title: string) {
  const result =
    kind === "class" || kind === "homework"
      ? "Students will need a new one to open or download their work."
      : "Pages that embed it will stop working.";
  return confirm(`Revoke the link to “${title}”? ${result}`);
}

interface Props {
  share: ShareInfo;
  trouble: Signal<string | null>;
  onChange(share: ShareInfo): void;
}

export const Allowance = ({ share, trouble, onChange }: Props) => (
  <label class="switch">
    <input
      type="checkbox"
      defaultChecked={share.allows_heavy}
      onChange={({ currentTarget: { checked } }) =>
        attempt(trouble, async () =>
          onChange(await call("PATCH", `shares/${share.id}`, { allows_heavy: checked })),
        )
      }
    />
    Allow DQN and large sweeps
  </label>
);
