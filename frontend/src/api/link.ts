/** How the page reaches an engine: over HTTP, through a notebook's widget, or in a recording. */

import type { Api } from "./generated";
import { type Channel, socketSource } from "./socket";
import { token } from "./token";
import { watchedFetch, watchSocket } from "./watchdog";

export type Part = Api["part"];

/** Where a run's messages come from. Views know nothing more about it. */
export interface Source {
  subscribe(parts: Part[]): void;
  close(): void;
}

export interface Listener {
  hear(message: Api["message"]): void;
  lost(): void;
}

export interface Link {
  request(path: string, init: RequestInit): Promise<Response>;
  follow(run: string, parts: Part[], listener: Listener): Source;
}

/** Relative to the page's base, so that it holds under any path prefix. */
export const apiUrl = (path: string) => new URL(`api/${path}`, document.baseURI);

/** A browser can set no header on a socket, so the token goes in its first message. */
export function dial(path: string): Channel {
  const url = apiUrl(path);
  url.protocol = url.protocol.replace("http", "ws");
  if (token.value) url.searchParams.set("auth", "true");
  const socket = new WebSocket(url);
  watchSocket(socket);
  socket.addEventListener(
    "open",
    () => token.value && socket.send(JSON.stringify({ type: "auth", token: token.value })),
  );
  return socket as Channel;
}

const overHttp: Link = {
  request: (path, init) =>
    watchedFetch(apiUrl(path), {
      ...init,
      headers: token.value ? { Authorization: `Bearer ${token.value}` } : {},
    }),
  follow: (run, parts, listener) => socketSource(dial, run, parts, listener),
};

export let link = overHttp;

export function linkTo(other: Link) {
  link = other;
}

/** Whether the browser can fetch a file by its address alone. */
export const isPlainlyLinked = () => link === overHttp && !token.value;
