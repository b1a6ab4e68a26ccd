import type { Signal } from "@preact/signals";
import type { Catalog, Refusal } from "./generated";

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

/** Relative to the page's base, so that it holds under any path prefix. */
export const apiUrl = (path: string) => new URL(`api/${path}`, document.baseURI);

export async function call<Reply>(
  method: string,
  path: string,
  body?: unknown,
  options: RequestInit = {},
): Promise<Reply> {
  const response = await fetch(apiUrl(path), {
    method,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    ...options,
  }).catch(() => {
    throw new Trouble("The server cannot be reached. Check that tdlab is running.", 0);
  });
  const reply: unknown = await response.json().catch(() => null);
  if (options.signal?.aborted) throw new Trouble("The request was given up.", 0);
  if (response.ok) return reply as Reply;
  const detail = (reply as Refusal | null)?.detail ?? `The server answered ${response.status}.`;
  // The page has no use for the way to a field that it has wrapped in a request of its own.
  throw new Trouble(
    detail.replace(/^(changes\.)?env\.grid\.rows: |^(changes|base)\./, ""),
    response.status,
  );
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

/** A page may be opened before its server has started. */
export async function loadCatalog(trouble: Signal<string | null>): Promise<Catalog> {
  for (let failures = 0; ; failures++) {
    try {
      return await call<Catalog>("GET", "catalog");
    } catch (error) {
      if (failures === CONNECT_ATTEMPTS) throw error;
      trouble.value = (error as Error).message;
      await sleep(retryDelay(failures));
      trouble.value = null;
    }
  }
}
