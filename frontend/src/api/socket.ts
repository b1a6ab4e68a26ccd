import { retryDelay } from "./delays";
import type { Api } from "./generated";
import type { Listener, Part, Source } from "./link";

/** As much of a WebSocket as a notebook's widget has to offer. */
export interface Channel {
  readyState: number;
  onopen: (() => void) | null;
  onmessage: ((event: { data: string }) => void) | null;
  onclose: (() => void) | null;
  send(text: string): void;
  close(): void;
}

/** Follows a run's stream, and reconnects until the run ends or is refused. */
export function socketSource(
  dial: (path: string) => Channel,
  run: string,
  initialParts: Part[],
  listener: Listener,
): Source {
  let parts = initialParts;
  let socket: Channel;
  let attempts = 0;
  let over = false;
  let retry: ReturnType<typeof setTimeout> | undefined;

  const send = (message: object) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };

  function connect() {
    const asked = parts;
    const current = dial(`runs/${run}/stream?ack=true&parts=${parts}`);
    socket = current;
    socket.onopen = () => asked !== parts && send({ type: "subscribe", parts });
    socket.onmessage = ({ data }) => {
      if (over) return;
      const message: Api["message"] = JSON.parse(data);
      attempts = 0;
      over = message.type === "end" || message.type === "error";
      listener.hear(message);
      // A hidden tab draws nothing, so it acknowledges nothing and is sent nothing more.
      requestAnimationFrame(() => current === socket && send({ type: "ack" }));
    };
    socket.onclose = () => {
      if (over) return;
      listener.lost();
      retry = setTimeout(connect, retryDelay(attempts++));
    };
  }

  connect();
  return {
    subscribe(wanted) {
      parts = wanted;
      send({ type: "subscribe", parts });
    },
    close() {
      over = true;
      clearTimeout(retry);
      socket.close();
    },
  };
}
