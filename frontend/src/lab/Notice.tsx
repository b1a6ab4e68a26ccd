import { useState } from "preact/hooks";
import { shared } from "../api/token";
import type { Branch } from "../state/branch";
import { isEmbedded } from "../state/display";
import type { Session } from "../state/session";
import { isPast } from "../state/view";

function statusOf({ connection, view, run }: Branch): string {
  if (connection.value === "lost") return "offline";
  if (connection.value === "waiting") return "starting";
  const status = view.value?.status ?? run.value.status;
  if (view.value && isPast(view.value)) return status === "running" ? "replaying" : "rewound";
  return status === "running" ? "live" : status;
}

export function RunStatus({ branch }: { branch: Branch }) {
  const status = statusOf(branch);
  return (
    <>
      {branch.view.value?.network && (
        <span class="device muted">
          <span class="roomy">on </span>
          {branch.run.value.device}
        </span>
      )}
      <span class="status" data-status={status} role="status">
        {status}
      </span>
    </>
  );
}

/** A panel would cover the notice, so it shows the message itself. */
export const Refusal = ({ trouble }: Pick<Session, "trouble">) =>
  trouble.value ? (
    <p class="refusal" role="alert">
      {trouble.value}
    </p>
  ) : null;

const LOST = "No connection to the server. Trying again.";
const OWNERS_HINT = " If tdlab is running, something is blocking WebSockets.";

/** Says in plain words why nothing is happening. */
export function Notice({ session }: { session: Session }) {
  const { branch } = session;
  const [dismissed, setDismissed] = useState("");
  const [connection, trouble] = [branch?.connection.value, session.trouble.value];
  if (connection === "lost") {
    return (
      <p class="notice trouble" role="alert">
        {shared.value ? LOST : LOST + OWNERS_HINT}
      </p>
    );
  }
  if (trouble) {
    const dismiss = () => {
      session.trouble.value = null;
    };
    return (
      <p class="notice trouble" role="alert">
        {trouble}
        {branch?.view.value ? (
          <button type="button" onClick={dismiss}>
            OK
          </button>
        ) : (
          !isEmbedded.value && <a href="./">Open the Lab afresh</a>
        )}
      </p>
    );
  }
  if (session.isStarting.value) {
    return (
      <p class="notice waiting" role="status">
        Starting the run. The first network takes a few seconds to load.
      </p>
    );
  }
  if (branch?.view.value?.scene.is_handed && !branch.view.value.step) {
    return (
      <p class="notice waiting" role="status">
        Waiting for your loop to hand over its first episode, with update().
      </p>
    );
  }
  const { message } =
    (connection === "live" ? branch?.view.value?.progress : branch?.run.value) ?? {};
  const said = `${branch?.run.value.id} ${message}`;
  return message && said !== dismissed ? (
    <p class={`notice ${connection}`} role="status">
      {message}
      {connection !== "waiting" && branch?.view.value && (
        <button type="button" onClick={() => setDismissed(said)}>
          OK
        </button>
      )}
    </p>
  ) : null;
}
