/** What a share link shows. */

import { call, patiently, Trouble } from "../api/client";
import type { Identity } from "../api/generated";
import { asGuest, fragment, shared, token } from "../api/token";
import { findStep } from "../lessons/embedded";
import { placeIn } from "../lessons/place";
import type { Request } from "../state/request";
import { trainsNetwork } from "../state/request";
import { FigureAct, RunAct } from "./acts";
import type { Subject } from "./reader";

const UNREACHED =
  "This needs its tdlab server, which cannot be reached. If that runs on your own computer, " +
  "start it, and let the browser connect to it.";

/** Many seeds are the same for every reader, so they come as the band and not with each copy. */
export const firstSeedOf = (spec: Request): Request =>
  trainsNetwork(spec) ? spec : { ...spec, seeds: 1 };

export async function findShared(key: string, onTrouble: (message: string | null) => void) {
  const share = fragment().get("share");
  if (!share)
    throw new Trouble("This address has lost its end, from #share= on. Copy it again.", 0);
  token.value = asGuest(share, key);
  const identity = await patiently(
    () => call<Identity>("GET", "me"),
    (message) => onTrouble(message && UNREACHED),
  );
  shared.value = identity.shared;
  if (!identity.shared?.targets.length) {
    throw new Trouble("This link is for a class. To embed a run, press Share beside it.", 0);
  }
  const { kind, spec, targets, title } = identity.shared;
  const query = Object.fromEntries(new URLSearchParams(location.search));
  if (kind === "lesson") return findStep(placeIn(targets.join()), query);
  const act =
    kind === "run"
      ? new RunAct(firstSeedOf(spec as Request), targets.join())
      : new FigureAct(`${kind}s/${targets}`, query);
  return { act, title, query } satisfies Subject;
}
