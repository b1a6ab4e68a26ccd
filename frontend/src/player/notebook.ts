/** In a notebook, requests and sockets go to the kernel through the widget that frames us. */

import { linkTo } from "../api/link";
import { type Channel, socketSource } from "../api/socket";
import { type Draft, draftOf } from "../compare/draft";
import { FigureAct, RunAct } from "../embed/acts";
import type { Options } from "../embed/options";
import type { Subject } from "../embed/reader";
import { type FedState, feed } from "../state/feed";
import type { Request } from "../state/request";

interface Opening {
  subject: { run?: Request; sweep?: Draft };
  query: Record<string, string>;
}

/** A reply has a `status`. A socket's message has only `text`, and its end has neither. */
interface Letter {
  id: string;
  text?: string;
  status?: number;
}

const NO_KERNEL = "Waiting for the notebook's kernel. If it is not busy, run this cell again.";
const PATIENCE = 15_000;

function linkThrough(port: MessagePort, onHanded: (state: FedState) => void) {
  const awaited = new Map<string, (letter: Letter) => void>();
  let [count, hasAnswered] = [0, false];
  port.onmessage = ({ data }) => {
    hasAnswered = true;
    if (data.handed) onHanded(data.handed);
    else awaited.get(data.id)?.(data);
  };

  function dial(path: string): Channel {
    const id = String(count++);
    const channel: Channel = {
      readyState: WebSocket.OPEN,
      onopen: null,
      onmessage: null,
      onclose: null,
      send: (text) => port.postMessage({ id, text }),
      close() {
        awaited.delete(id);
        port.postMessage({ id });
      },
    };
    awaited.set(id, ({ text }) => {
      if (text === undefined) awaited.delete(id);
      if (text === undefined) channel.onclose?.();
      else channel.onmessage?.({ data: text });
    });
    port.postMessage({ id, path });
    return channel;
  }

  linkTo({
    request: (path, { method, body = "" }) =>
      new Promise((resolve) => {
        const id = String(count++);
        const answer = ({ status, text }: Partial<Letter>) => {
          awaited.delete(id);
          resolve(new Response(text || null, { status }));
        };
        awaited.set(id, answer);
        port.postMessage({ id, method, path, text: body });
        const silence = { status: 504, text: JSON.stringify({ detail: NO_KERNEL }) };
        setTimeout(() => hasAnswered || answer(silence), PATIENCE);
      }),
    follow: (run, parts, listener) => socketSource(dial, run, parts, listener),
  });
}

/** A learner of the user's own is only ever pushed to us: its kernel is too busy to be asked. */
class HandedAct extends RunAct {
  private state: FedState = {};

  constructor() {
    super(null, null);
  }

  hand(parts: FedState) {
    const before = this.state;
    this.state = { ...before, ...parts };
    feed(this.transport, this.state, before);
  }

  override async start({ layer }: Options) {
    this.tools.layer.value = layer;
  }
}

export function findInNotebook(): Promise<Subject> {
  return new Promise((resolve) => {
    addEventListener("message", ({ source, data, ports: [port] }: MessageEvent<Opening>) => {
      if (source !== parent || !port) return;
      const { subject, query } = data;
      const handed = new HandedAct();
      linkThrough(port, (state) => handed.hand(state));
      const draft = draftOf(subject.sweep);
      const act = draft
        ? new FigureAct(draft, query)
        : subject.run
          ? new RunAct(subject.run, null)
          : handed;
      resolve({ act, title: null, query, isHanded: act === handed });
    });
    parent.postMessage({ tdlab: "needs-link" }, "*");
  });
}
