import type { Signal } from "@preact/signals";
import type { Catalog, Refusal } from "./generated";
import { link } from "./link";
import { shared } from "./token";

export type Settings = Record<string, unknown>;

/** A failed request, worded for the person at the page. Status 0 means no connection. */
export class Trouble extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** Throws a `Trouble` unless the reply is a success. */
export async function send(
  method: string,
  path: string,
  body?: unknown,
  options: RequestInit = {},
) {
  const init = { method, body: JSON.stringify(body), ...options };
  const response = await link.request(path, init).catch(() => {
    const fix = shared.value ? "Check your connection." : "Check that tdlab is running.";
    throw new Trouble(`The server cannot be reached. ${fix}`, 0);
  });
  if (response.ok) return response;
  const refusal: Refusal | null = await response.json().catch(() => null);
  const isOfAccess = refusal?.cause && [401, 403, 404, 429].includes(response.status);
  const detail =
    (isOfAccess ? `${refusal.cause} ${refusal.fix}` : refusal?.detail) ??
    `The server answered ${response.status}.`;
  // The page has no use for the way to a field that it has wrapped in a request of its own.
  throw new Trouble(
    detail.replace(/^(changes\.)?env\.grid\.rows: |^(changes|base)\./, ""),
    response.status,
  );
}

export async function call<Reply>(
  method: string,
  path: string,
  body?: unknown,
  options: RequestInit = {},
): Promise<Reply> {
  const reply: unknown = await (await send(method, path, body, options)).json().catch(() => null);
  if (options.signal?.aborted) throw new Trouble("The request was given up.", 0);
  return reply as Reply;
}

/** Grows with each attempt, with jitter so that a class does not come back all at once. */
export const retryDelay = (attempt: number) =>
  Math.min(3000, 250 * 2 ** attempt) * (0.5 + Math.random() / 2);

export const sleep = (milliseconds: number) =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Resolves to whether it went well. If not, `trouble` says why. */
export async function attempt(trouble: Signal<string | null>, action: () => Promise<unknown>) {
  trouble.value = null;
  try {
    await action();
    return true;
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    trouble.value = error.message;
    return false;
  }
}

const CONNECT_ATTEMPTS = 100;

/** No server, or a proxy that has none behind it. */
const UNREACHED = [0, 502, 504];

/** A page may be opened before its server has started. */
export async function patiently<Reply>(
  path: string,
  onTrouble: (message: string | null) => void,
): Promise<Reply> {
  for (let failures = 0; ; failures++) {
    try {
      const reply = await call<Reply>("GET", path);
      if (failures) onTrouble(null);
      return reply;
    } catch (error) {
      const { status, message } = error as Trouble;
      if (failures === CONNECT_ATTEMPTS || !UNREACHED.includes(status)) throw error;
      onTrouble(message);
      await sleep(retryDelay(failures));
    }
  }
}

let catalog: Catalog | undefined;

export async function loadCatalog(trouble: Signal<string | null>): Promise<Catalog> {
  catalog ??= await patiently<Catalog>("catalog", (message) => {
    trouble.value = message;
  });
  return catalog;
}
