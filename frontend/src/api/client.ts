import type { Refusal } from "./generated";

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

/** With `keepalive`, the request outlives the page that makes it. */
export async function call<Reply>(
  method: string,
  path: string,
  body?: unknown,
  keepalive = false,
): Promise<Reply> {
  const response = await fetch(apiUrl(path), {
    method,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    keepalive,
  }).catch(() => {
    throw new Trouble("The server cannot be reached. Check that tdlab is running.", 0);
  });
  const reply: unknown = await response.json().catch(() => null);
  if (response.ok) return reply as Reply;
  const detail = (reply as Refusal | null)?.detail ?? `The server answered ${response.status}.`;
  throw new Trouble(detail, response.status);
}

/** Grows with each attempt, with jitter so that a class does not come back all at once. */
export const retryDelay = (attempt: number) =>
  Math.min(3000, 250 * 2 ** attempt) * (0.5 + Math.random() / 2);

export const sleep = (milliseconds: number) =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));
