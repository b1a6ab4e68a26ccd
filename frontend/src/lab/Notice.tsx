import { useComputed } from "@preact/signals";
import type { Session } from "../state/session";

export function RunStatus({ session: { follower } }: { session: Session }) {
  const status = useComputed(() => {
    const connection = follower.connection.value;
    if (connection === "lost") return "offline";
    const status = follower.view.value?.status ?? follower.run.value?.status;
    if (!status || connection === "waiting") return follower.run.value ? "starting" : "";
    return status === "running" ? "live" : status;
  }).value;
  const hasNetwork = useComputed(() => Boolean(follower.view.value?.network)).value;
  return (
    <>
      {hasNetwork && (
        <span class="device muted">
          <span class="roomy">on </span>
          {follower.run.value?.device}
        </span>
      )}
      <span class="status" data-status={status} role="status">
        {status}
      </span>
    </>
  );
}

const LOST =
  "No connection to the server. Trying again. If tdlab is running, something is blocking WebSockets.";

/** Says in plain words why nothing is happening. */
export function Notice({ session }: { session: Session }) {
  const { connection, run, view } = session.follower;
  const trouble = session.trouble.value;
  if (connection.value === "lost") {
    return (
      <p class="notice trouble" role="alert">
        {LOST}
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
        {view.value ? (
          <button type="button" onClick={dismiss}>
            OK
          </button>
        ) : (
          <a href="./">Open the Lab afresh</a>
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
  const message = connection.value !== "live" && run.value?.message;
  return message ? (
    <p class={`notice ${connection.value}`} role="status">
      {message}
    </p>
  ) : null;
}
