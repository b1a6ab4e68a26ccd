import type { Signal } from "@preact/signals";
import { attempt, call } from "../api/client";
import type { ShareInfo } from "../api/generated";
import { standingLink } from "../classroom/lectern";
import { whole } from "../format";
import { Allowance, Copyable, confirmRevoking } from "../share/parts";

const KINDS = {
  run: "A run",
  sweep: "A comparison",
  overlay: "Runs laid over each other",
  lesson: "A step of a lesson",
  class: "The live class",
  homework: "Homework: Lessons, the Lab and Compare",
};

interface Props {
  shares: ShareInfo[];
  trouble: Signal<string | null>;
  onChange(): void;
}

/** Every link that guests can use. */
export function Links({ shares, trouble, onChange }: Props) {
  const change = (action: () => Promise<unknown>) => attempt(trouble, action).then(onChange);
  return (
    <section class="links" aria-label="Links">
      <div class="heading">
        <h2>Links</h2>
        {!shares.some(({ kind }) => kind === "homework") && (
          <button type="button" onClick={() => change(() => standingLink("homework"))}>
            Make a homework link
          </button>
        )}
      </div>
      <ul class="card" hidden={!shares.length}>
        {shares.map((share) => {
          const title = share.title ?? KINDS[share.kind];
          const details = [
            share.title && KINDS[share.kind],
            share.heads && `${whole(share.heads)} connected`,
            share.is_local && "works only on this computer",
          ];
          const revoke = () =>
            confirmRevoking(share, title) && change(() => call("DELETE", `shares/${share.id}`));
          return (
            <li key={share.id}>
              <div class="what">
                <div>
                  <b>{title}</b>
                  <small>{details.filter(Boolean).join(" · ")}</small>
                </div>
              </div>
              <Copyable label="Link" text={share.url} />
              <Allowance share={share} trouble={trouble} onChange={onChange} />
              <button type="button" onClick={revoke}>
                Revoke
              </button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
