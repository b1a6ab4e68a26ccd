/** Who the page is. Tokens come in the address's fragment, which no server or log ever sees. */

import { signal } from "@preact/signals";
import { storage } from "../storage";
import type { Shared } from "./generated";

export const token = signal<string | null>(null);
/** What a guest's link is for. Null for the owner. */
export const shared = signal<Shared | null>(null);

/** Two servers may stand under one origin. */
const slot = (name: string) => `${name} ${new URL(document.baseURI).pathname}`;

export const fragment = () => new URLSearchParams(location.hash.slice(1));

export const newKey = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("");

/** With a key on its end, not even the owner's token is more than a guest's. */
export const asGuest = (share: string, key: string) => `${share.replace(/[^\w-]/g, "")}.${key}`;

export function signIn(given: string) {
  token.value = given;
  storage("sessionStorage")?.setItem(slot("token"), given);
}

/** Once the server has taken it, the owner's token serves new tabs too. */
export function keepOwnersToken() {
  if (token.value) storage("localStorage")?.setItem(slot("owner"), token.value);
}

function joinAsGuest(share: string) {
  const before = storage("localStorage")?.getItem(slot("guest"));
  token.value = asGuest(share, before?.split(".")[1] ?? newKey());
  storage("sessionStorage")?.setItem(slot("token"), token.value);
  storage("localStorage")?.setItem(slot("guest"), token.value);
}

/** Takes a token out of the address, or else the one that this tab or this browser last had. */
export function adoptToken() {
  const given = fragment();
  const [owner, share] = [given.get("token"), given.get("share")];
  if (owner) signIn(owner.replace(/[^!-~]/g, ""));
  else if (share) joinAsGuest(share);
  else {
    token.value =
      storage("sessionStorage")?.getItem(slot("token")) ??
      storage("localStorage")?.getItem(slot("owner")) ??
      null;
  }
  // The owner's must not stand in the address bar of a projector.
  if (!owner && !(share && storage("sessionStorage"))) return;
  for (const name of ["token", "share", "class"]) given.delete(name);
  const rest = given.size ? `#${given}` : "";
  history.replaceState(history.state, "", location.pathname + location.search + rest);
}

/** After a refusal, forget the token and take the next that there is. False if there is none. */
export function tryAnotherToken(): boolean {
  const [refused, kept] = [token.value, storage("localStorage")];
  storage("sessionStorage")?.removeItem(slot("token"));
  for (const name of ["owner", "guest"].map(slot)) {
    if (kept?.getItem(name) === refused) kept.removeItem(name);
  }
  // A link that was revoked must say so, and not open as somebody else.
  if (refused?.includes(".")) return false;
  token.value = kept?.getItem(slot(refused ? "owner" : "guest")) ?? null;
  return token.value !== refused;
}
