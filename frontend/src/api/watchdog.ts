/** When a network drops, a browser waits for minutes before it says so. These find out sooner. */

const [PING, PONG] = ['{"type":"ping"}', '{"type":"pong"}'];
const QUIET_SECONDS = 3;
const PROBE_SECONDS = 8;

/** It grows each time that it runs out, in case the line is only too slow for a large frame. */
let patience = 8;

/** Closes a socket that no longer answers. Call this before its own handlers are set. */
export function watchSocket(socket: WebSocket) {
  let quiet = 0;
  const timer = setInterval(() => {
    if (++quiet >= QUIET_SECONDS && socket.readyState === WebSocket.OPEN) socket.send(PING);
    if (quiet < patience) return;
    patience = Math.min(60, patience + 2 * Number(socket.readyState === WebSocket.OPEN));
    clearInterval(timer);
    // The browser would wait for the server's side of the closing too.
    const { onclose } = socket;
    socket.onclose = socket.onmessage = null;
    socket.close();
    onclose?.call(socket, new CloseEvent("close"));
  }, 1000);
  socket.addEventListener("close", () => clearInterval(timer));
  socket.addEventListener("message", (event) => {
    quiet = 0;
    if (event.data === PONG) event.stopImmediatePropagation();
  });
}

/** A reply may take any time, as long as the server can still be reached meanwhile. */
export function watchedFetch(url: URL, init: RequestInit): Promise<Response> {
  const request = new AbortController();
  const giveUp = () => request.abort();
  init.signal?.addEventListener("abort", giveUp);
  const timer = setInterval(() => {
    const signal = AbortSignal.timeout(1000 * PROBE_SECONDS);
    fetch(new URL("embed", document.baseURI), { mode: "no-cors", signal }).catch(giveUp);
  }, 1000 * QUIET_SECONDS);
  return fetch(url, { ...init, signal: request.signal }).finally(() => clearInterval(timer));
}
