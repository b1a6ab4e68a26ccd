import type { Signal } from "@preact/signals";
import { retryDelay, sleep } from "./delays";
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

/** Nobody waits for the reply, and the request outlasts the page. */
export function sendAndForget(method: string, path: string, body?: unknown) {
  call(method, path, body, { keepalive: true }).catch(() => {});
}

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

/** No server, a proxy that has none behind it, or one whose disk is full. */
export const mayPass = ({ status }: Trouble) => [0, 502, 503, 504].includes(status);

/** Tries until it works, is refused for good, or is no longer wanted. */
export async function patiently<Reply>(
  ask: () => Promise<Reply>,
  onTrouble: (message: string | null) => void,
  isWanted = () => true,
): Promise<Reply> {
  for (let failures = 0; ; failures++) {
    try {
      const reply = await ask();
      if (failures) onTrouble(null);
      return reply;
    } catch (error) {
      if (!mayPass(error as Trouble)) throw error;
      onTrouble((error as Trouble).message);
      await sleep(retryDelay(failures));
      if (!isWanted()) throw error;
    }
  }
}

export const tell = (trouble: Signal<string | null>) => (message: string | null) => {
  trouble.value = message;
};

let catalog: Catalog | undefined;

export async function loadCatalog(trouble: Signal<string | null>): Promise<Catalog> {
  catalog ??= await patiently(() => call<Catalog>("GET", "catalog"), tell(trouble));
  return catalog;
}
