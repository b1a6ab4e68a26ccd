import { useEffect, useMemo, useRef } from "preact/hooks";
import { encode } from "uqr";
import { whole } from "../format";
import { Icon } from "../Icon";
import { Allowance, Copyable, confirmRevoking } from "../share/parts";
import type { Lectern } from "./lectern";

function QrCode({ text }: { text: string }) {
  const { data, size } = useMemo(() => encode(text, { ecc: "M", border: 4 }), [text]);
  const squares = data.flatMap((row, y) =>
    row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="QR code of the link">
      <path d={squares.join("")} />
    </svg>
  );
}

export function ClassButton({ lectern }: { lectern: Lectern }) {
  const panel = useRef<HTMLDivElement>(null);
  const share = lectern.share.value;
  useEffect(() => void (lectern.opensAtOnce && panel.current?.showPopover()), []);
  const end = (revokes: boolean) => {
    panel.current?.hidePopover();
    lectern.end(revokes);
  };
  return (
    <>
      <button
        type="button"
        class="iconic"
        popovertarget="class"
        title="Let phones follow this Lab"
        data-on={Boolean(share)}
        onClick={() => share || lectern.start()}
      >
        <Icon name="people" />
        <span class="label">Class</span>
        {share && <b data-heads>{whole(share.heads)}</b>}
      </button>
      <div id="class" popover="auto" ref={panel}>
        {share && (
          <>
            {!share.is_local && <QrCode text={share.url} />}
            <div class="column">
              <h2>Follow along on your phone</h2>
              <p class="heads">
                <b>{whole(share.heads)}</b> here
              </p>
              {share.is_local && (
                <p class="warning">
                  Phones cannot reach this server. Start it with <code>tdlab serve --class</code>.
                </p>
              )}
              <Copyable label="Link" text={share.url} />
              <Allowance share={share} trouble={lectern.trouble} onChange={lectern.start} />
              <div class="row">
                <button type="button" onClick={() => end(false)}>
                  End the class
                </button>
                <button
                  type="button"
                  onClick={() => confirmRevoking(share, "the live class") && end(true)}
                >
                  End and revoke the link
                </button>
              </div>
            </div>
          </>
        )}
      </div>
    </>
  );
}
