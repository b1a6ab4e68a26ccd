import { shared } from "../api/token";
import { ThemeButton } from "../Header";
import { Branches } from "../lab/Branches";
import { Files } from "../lab/Files";
import { Lab } from "../lab/Lab";
import { RunStatus } from "../lab/Notice";
import type { Audience } from "./audience";

function Waiting({ audience }: { audience: Audience }) {
  const trouble =
    audience.refusal.value ??
    (audience.isLost.value && "No connection to the class. Trying again.");
  if (trouble) {
    return (
      <p class="notice trouble" role="alert">
        {trouble}
      </p>
    );
  }
  if (audience.isAsked.value) {
    return (
      <p class="notice" role="status">
        Your guess? The question is on the big screen.
      </p>
    );
  }
  return audience.following.session.branch ? null : (
    <p class="notice waiting" role="status">
      The lecturer is not showing a run. This page will follow when they do.
    </p>
  );
}

export function Following({ audience }: { audience: Audience }) {
  const own = audience.own.value;
  const isTrying = Boolean(own && audience.isTrying.value);
  const tools = own && isTrying ? own : audience.following;
  const { branch } = tools.session;
  return (
    <Lab key={isTrying} tools={tools}>
      <header class="header following">
        <h1>{shared.value?.title ?? "tdlab"}</h1>
        {isTrying && <Branches session={tools.session} />}
        {branch && <RunStatus branch={branch} />}
        {isTrying && branch && <Files tools={tools} branch={branch} />}
        {own && !isTrying && (
          <button type="button" onClick={audience.goOn}>
            Your copy
          </button>
        )}
        <button
          type="button"
          class="primary"
          disabled={!isTrying && !branch?.view.value}
          onClick={isTrying ? audience.goBack : audience.try}
        >
          {isTrying ? "Back to the class" : "Try it yourself"}
        </button>
        <ThemeButton />
      </header>
      {!isTrying && <Waiting audience={audience} />}
    </Lab>
  );
}
