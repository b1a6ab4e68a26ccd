import { apiUrl, retryDelay } from "./client";
import type { Api } from "./generated";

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

/** Follows a run's stream, and reconnects until the run ends or is refused. */
export function socketSource(run: string, initialParts: Part[], listener: Listener): Source {
  let parts = initialParts;
  let socket: WebSocket;
  let attempts = 0;
  let over = false;
  let retry: ReturnType<typeof setTimeout> | undefined;

  const send = (message: object) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };

  function connect() {
    const url = apiUrl(`runs/${run}/stream?ack=true&parts=${parts}`);
    url.protocol = url.protocol.replace("http", "ws");
    const asked = parts;
    const current = new WebSocket(url);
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
