/** An exported file stands in for the server, so that the same views can play it. */

import type { Settings } from "../api/client";
import type { Catalog, CurveReport, ResultReport, StepSizeSums, SweepInfo } from "../api/generated";
import { type Link, link, linkTo } from "../api/link";
import { FigureAct, RunAct } from "../embed/acts";
import type { Subject } from "../embed/reader";
import { whole } from "../format";
import { recorded } from "../state/recorded";
import { valueText } from "../state/request";
import { type About, type Command, Deck } from "./deck";
import { Tape } from "./tape";

interface Head {
  query: string;
  catalog: Catalog;
  runs: About[];
  crowd?: CurveReport | null;
  step_sizes: [alpha: unknown, StepSizeSums][];
  figure?: {
    info: SweepInfo | null;
    curves: Record<string, CurveReport>;
    results: Record<string, ResultReport>;
  };
}

const STEPS_A_SECOND = 10;

export function inflated(base64: string): Promise<string> {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).text();
}

function replyTo(head: Head, decks: Deck[], path: string, body: Settings): unknown {
  const [route = "", query] = path.split("?");
  const [kind, id, what, number] = route.split("/");
  const { series = "", alpha } = Object.fromEntries(new URLSearchParams(query));
  const { figure, crowd } = head;
  if (kind === "catalog") return head.catalog;
  if (kind === "step-sizes")
    return head.step_sizes.find(([each]) => valueText(each) === alpha)?.[1];
  if (kind === "runs") {
    const deck = decks.find(({ about }) => about.info.id === (id ?? body.recorded));
    if (!deck) return undefined;
    if (what === "control") return deck.control(body as unknown as Command);
    if (what === "states") return deck.tape.history(Number(number), deck.index);
    if (what === "moves") return deck.about.moves;
    if (what === "map") return deck.tape.at(deck.index).map;
    return what === "film" ? deck.about.film : deck.info;
  }
  if (!figure) {
    const curves = crowd?.curves.filter((curve) => series.split(",").includes(curve.series));
    return what ? crowd && { ...crowd, curves } : { id: "crowd" };
  }
  if (what === "cases") {
    const { info } = head.runs.find((run) => run.case === Number(number)) ?? {};
    return info && { label: info.name, request: { recorded: info.id } };
  }
  const reports = what === "curves" ? figure.curves : figure.results;
  return what ? (reports[series] ?? Object.values(reports)[0]) : figure.info;
}

/** Makes a link's requests out of a function that finds each reply, or nothing. */
export const replying =
  (find: (path: string, body: Settings) => unknown, detail: string): Link["request"] =>
  async (path, { body }) => {
    const reply = await find(path, JSON.parse(String(body ?? "{}")));
    return reply ? Response.json(reply) : Response.json({ detail }, { status: 409 });
  };

const RECORDED_ROUTES = /^(catalog|step-sizes|runs|sweeps|overlays)/;

/** What a recording has no part in, such as the next lesson, is asked of `beyond`. */
function linkOf(head: Head, decks: Deck[], beyond: Link): Link {
  const own = replying(
    (...asked) => replyTo(head, decks, ...asked),
    "This recording does not hold that.",
  );
  return {
    request: (path, init) => (RECORDED_ROUTES.test(path) ? own : beyond.request)(path, init),
    follow: (run, parts, listener) =>
      decks.find(({ about }) => about.info.id === run)?.follow(listener) ??
      beyond.follow(run, parts, listener),
  };
}

const gapOf = (steps: number[]) =>
  steps.reduce((most, step, at) => Math.max(most, step - (steps[at - 1] ?? 0)), 1);

/** Says whether every step is there. */
function noteOn(decks: Deck[]): string {
  const { steps } = decks
    .map(({ tape }) => tape)
    .reduce((one, other) => (gapOf(other.steps) > gapOf(one.steps) ? other : one));
  const last = whole(Math.max(...decks.map(({ about }) => about.info.reached)));
  const gap = gapOf(steps);
  if (gap === 1) return `Recording of every step, to ${last}`;
  const close = steps.filter((step, at) => steps[at + 1] === step + 1);
  if (close.length < 2) return `Recording of ${whole(steps.length)} kept moments, to step ${last}`;
  const span = `${whole(close[0] ?? 0)} to ${whole((close.at(-1) ?? 0) + 1)}`;
  return `Recording of 1 step in ${whole(gap)} to ${last}, and all from ${span}`;
}

let linkBefore: Link | null = null;

async function play(contents: string) {
  const [first = "", ...reels] = await Promise.all(contents.split(" ").map(inflated));
  const head: Head = JSON.parse(first);
  const decks = head.runs.map((about, at) => new Deck(about, new Tape(reels[at] ?? "")));
  linkBefore ??= link;
  linkTo(linkOf(head, decks, linkBefore));
  recorded.value = { note: decks.length ? noteOn(decks) : "Recording", hasRuns: decks.length > 0 };
  return { head, decks };
}

/** From now on, it stands in for the server. Returns what it holds. */
export async function insertRecording(contents: string) {
  const { head, decks } = await play(contents);
  return { runs: decks.map(({ info }) => info), sweep: head.figure?.info ?? null };
}

export function ejectRecording() {
  if (linkBefore) linkTo(linkBefore);
  recorded.value = null;
}

export async function findRecorded(contents: string): Promise<Subject> {
  const { head, decks } = await play(contents);
  const stride = Math.max(
    1,
    ...decks.map(({ about, tape }) => about.info.reached / tape.last || 1),
  );
  const query = {
    speed: String(STEPS_A_SECOND * 10 ** Math.floor(Math.log10(stride))),
    ...Object.fromEntries(new URLSearchParams(head.query)),
    ...Object.fromEntries(new URLSearchParams(location.search)),
  };
  const [figure, run] = [head.figure, head.runs[0]?.info];
  return figure
    ? {
        act: new FigureAct(figure.info ? "sweeps/0" : "overlays/0", query),
        title: figure.info
          ? figure.info.name
          : (Object.values(figure.results)[0]
              ?.results.map(({ label }) => label)
              .join(" v ") ?? null),
        query,
      }
    : { act: new RunAct(null, run?.id ?? ""), title: run?.name ?? null, query };
}
