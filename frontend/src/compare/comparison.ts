import { batch, signal } from "@preact/signals";
import { attempt, call, loadCatalog, mayPass, sendAndForget, Trouble } from "../api/client";
import { retryDelay, sleep } from "../api/delays";
import type { CaseInfo, Catalog, CurveReport, ResultReport, SweepInfo } from "../api/generated";
import { addressOf as labAddress, pagePath, readQuery } from "../state/address";
import { noteAddress, resumeAddress } from "../state/memory";
import { recorded } from "../state/recorded";
import { parseValue, type Request } from "../state/request";
import {
  addressOf,
  type Draft,
  draftOf,
  type Look,
  NO_ZOOM,
  readLook,
  SPLIT,
  sweepOf,
  USUAL_LOOK,
} from "./draft";
import { EXAMPLES } from "./examples";
import { curvesQuery, scoredBy, scoredSeries } from "./queries";
import { Troupe } from "./troupe";

/** A sweep, or stored runs laid over each other, which have no `info`. */
export interface Source {
  path: string;
  info: SweepInfo | null;
}

/** What is drawn, with the settings that it was fetched for. */
export interface Shown extends Source {
  look: Look;
  curves: CurveReport | null;
  results: ResultReport | null;
}

// Long enough for a textbook figure to finish, and short enough to follow a slider.
const FIRST_WAIT = 0.15;
const LONGEST_WAIT = 1.5;

/** Keeps the figure in step with the form. A newer form cancels the older sweep. */
export class Comparison {
  readonly catalog = signal<Catalog | null>(null);
  readonly trouble = signal<string | null>(null);
  readonly draft = signal<Draft | null>(null);
  readonly look = signal(USUAL_LOOK);
  readonly source = signal<Source | null>(null);
  readonly shown = signal<Shown | null>(null);
  readonly standing = signal<Pick<CurveReport, "status" | "progress" | "message"> | null>(null);
  /** Whether the form asks for a sweep that is not `source`: one on its way, or refused. */
  readonly isBehind = signal(false);
  readonly troupe = new Troupe(this.trouble);
  /** The request that `source` was made for. Null if it is stored, and the form has not changed. */
  private sent: string | null = null;
  private isWanted = false;
  private isBusy = false;
  private isClosed = false;
  private waiting: AbortController | null = null;
  private began = 0;
  /** The path that was last asked for results. */
  private asked = "";
  private addressTimer: ReturnType<typeof setTimeout> | undefined;

  /** In a frame, the address is not its own to change. */
  constructor(readonly hasAddress: boolean) {}

  /** A recording has only the results that it was made with. */
  get canChange() {
    return !recorded.value;
  }

  followAddress() {
    resumeAddress("compare", "compare");
    return attempt(this.trouble, async () => {
      const [id, query] = [pagePath().match(/^sweeps\/(.+)/)?.[1], readQuery(location)];
      const [example] = Object.values(EXAMPLES)[0] as [Draft, object];
      const stored = id
        ? `sweeps/${id}`
        : query.runs && `overlays/${encodeURIComponent(query.runs)}`;
      const subject = stored || (query.sweep ? draftOf(parseValue(query.sweep)) : example);
      if (!subject)
        throw new Trouble(
          "This address does not hold a whole sweep. It may have been cut short.",
          400,
        );
      await this.open(subject, readLook(query), Boolean(id) && !location.search);
    });
  }

  /** `subject` is a path or a request. With `picksTab`, a sweep with axes opens as a study. */
  async open(subject: string | Draft, look: Look, picksTab: boolean) {
    this.catalog.value = await loadCatalog(this.trouble);
    const isStored = typeof subject === "string";
    const info =
      isStored && subject.startsWith("sweeps/") ? await call<SweepInfo>("GET", subject) : null;
    const axes = isStored ? info?.axes : Object.keys(subject.axes ?? {});
    const isStudy = axes?.length && (picksTab || (!this.canChange && look.tab === "Curves"));
    this.look.value = isStudy ? { ...look, tab: "Study" } : look;
    if (!isStored) return this.edit(subject);
    this.take({ path: subject, info }, null);
    this.draft.value = this.canChange ? draftOf(info?.request) : null;
    this.refresh();
  }

  /** Nothing waits for the reply, so a slider may call this as fast as it moves. */
  edit(draft: Draft, look: Partial<Look> = {}) {
    this.sent ??= "";
    this.draft.value = draft;
    this.view(look);
  }

  view(changes: Partial<Look>) {
    const isOtherChart = ["tab", "series", "by", "log", "heat"].some((name) => name in changes);
    this.look.value = { ...this.look.value, ...(isOtherChart && NO_ZOOM), ...changes };
    const [{ series, tab }, info] = [this.look.value, this.source.value?.info];
    // A stored sweep may lack what is now to be shown.
    const lacks =
      (series === SPLIT && !info?.request.split_error) || (tab === "Study" && !info?.axes.length);
    if (lacks && this.draft.value) this.sent ??= "";
    this.showInAddress();
    this.refresh();
  }

  control = (action: "play" | "pause") =>
    attempt(this.trouble, async () => {
      await call("POST", `${this.source.value?.path}/control`, { action });
      this.refresh();
    });

  save = (name: string) =>
    attempt(this.trouble, async () => {
      await call("PATCH", (this.source.value as Source).path, { name });
      await this.noteStored();
    });

  noteStored = async () => {
    const { path, info } = this.source.value as Source;
    if (!info) return;
    [this.source.value, this.sent] = [{ path, info: await call<SweepInfo>("GET", path) }, null];
    this.showInAddress();
  };

  /** Whether it shows a stored sweep that the form has not changed. */
  get isStored() {
    return this.sent === null;
  }

  caseOf = (path: string, number: number) => call<CaseInfo>("GET", `${path}/cases/${number}`);

  openInLab = (number: number, seed: number) =>
    attempt(this.trouble, async () => {
      const { request } = await this.caseOf(this.shown.value?.path ?? "", number);
      this.writeAddress();
      location.assign(labAddress({ ...(request as Request), seed, seeds: null }));
    });

  release() {
    const { path, info } = this.source.value ?? {};
    if (info && !info.kept) sendAndForget("DELETE", `${path}`);
  }

  /** Let go for good, and ask for nothing more. */
  close() {
    this.isClosed = true;
    this.waiting?.abort();
    this.troupe.dismiss();
    this.release();
  }

  /** Browsers refuse to change the address as often as a slider moves. */
  private showInAddress() {
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => this.writeAddress(), 200);
  }

  private writeAddress() {
    if (!this.hasAddress) return;
    const [source, look] = [this.source.value, this.look.value];
    const stored = this.isStored ? source : null;
    const subject = stored
      ? { runs: stored.info ? null : decodeURIComponent(stored.path.slice("overlays/".length)) }
      : { sweep: this.draft.value };
    const page = stored?.info ? stored.path : "compare";
    const leavesStored = pagePath().startsWith("sweeps/") && page === "compare";
    history[leavesStored ? "pushState" : "replaceState"](
      null,
      "",
      addressOf(page, { ...subject, tab: stored?.info?.axes.length ? look.tab : null }, look),
    );
    if (!stored) noteAddress("compare");
  }

  private take(source: Source, sent: string | null) {
    this.release();
    this.source.value = source;
    this.isBehind.value = false;
    [this.sent, this.began] = [sent, performance.now()];
  }

  private async refresh() {
    this.isWanted = true;
    this.waiting?.abort();
    if (this.isBusy) return;
    this.isBusy = true;
    for (let failures = 0; this.isWanted && !this.isClosed; ) {
      this.isWanted = false;
      try {
        await this.fetchOnce();
        [this.trouble.value, failures] = [null, 0];
      } catch (error) {
        if (!(error instanceof Trouble)) throw error;
        if (this.isWanted) continue;
        // The server has forgotten a preview, which is then made again.
        const isForgotten =
          error.status === 404 && this.source.value?.info?.kept === false && this.sent !== "";
        if (isForgotten) this.sent = "";
        else this.trouble.value = error.message;
        if (mayPass(error)) await sleep(retryDelay(failures++));
        this.isWanted ||= isForgotten || mayPass(error);
      }
    }
    this.isBusy = false;
  }

  private async fetchOnce() {
    const [draft, look] = [this.draft.value, this.look.value];
    const request =
      this.sent !== null && draft && sweepOf(this.catalog.value as Catalog, draft, look);
    const isNew = request && JSON.stringify(request) !== this.sent;
    this.isBehind.value = Boolean(isNew);
    if (isNew) {
      const info = await call<SweepInfo>("POST", "sweeps?keep=false", request);
      this.take({ path: `sweeps/${info.id}`, info }, JSON.stringify(request));
    }
    const source = this.source.value as Source;
    const isFirst = this.asked !== source.path;
    this.asked = source.path;
    // A new sweep's first reply is never given up, or a steady drag would draw nothing.
    this.waiting = isFirst ? null : new AbortController();
    const isPolling = !isNew && this.shown.value?.look === look;
    const longer = Math.min(
      LONGEST_WAIT,
      Math.max(2 * FIRST_WAIT, (performance.now() - this.began) / 3000),
    );
    const wait = isFirst ? FIRST_WAIT : isPolling ? longer : 0;
    const get = <Reply>(route: string, seconds: number, signal?: AbortSignal) =>
      call<Reply>("GET", `${source.path}/${route}&wait=${seconds}`, undefined, { signal });
    const table = `results?series=${scoredSeries(look)}&centre=${look.centre}&by=${scoredBy(look)}`;
    const chosen = source.info?.axes.length && look.case !== null ? `&cases=${look.case}` : "";
    const signal = wait ? this.waiting?.signal : undefined;
    const curves =
      look.tab === "Curves"
        ? await get<CurveReport>(`curves?${curvesQuery(look)}${chosen}`, wait, signal)
        : null;
    if (curves)
      this.show({ ...source, look, curves, results: this.shown.value?.results ?? null }, curves);
    if (!curves || !this.isWanted) {
      const results = await get<ResultReport>(
        table,
        curves ? 0 : wait,
        curves ? undefined : signal,
      );
      this.show({ ...source, look, curves, results }, curves ?? results);
    }
    this.isWanted ||= this.standing.value?.status === "running";
  }

  /** The last figure stays up until the next has something in it. */
  private show(next: Shown, report: CurveReport | ResultReport) {
    const entries = "curves" in report ? report.curves : report.results;
    const before = this.shown.value;
    const isEmpty = report.status === "running" && entries.every(({ seeds }) => !seeds);
    const { offered } = report;
    batch(() => {
      this.standing.value = report;
      const keepsLast = isEmpty && before?.look.tab === next.look.tab && next.look.tab !== "Worlds";
      this.shown.value = keepsLast ? { ...before, look: next.look } : next;
    });
    // A method may not record what the one before it did, and a planner has no returns.
    const plans = next.info?.specs.every((spec) => "tolerance" in (spec as Request).agent);
    const wanted = scoredSeries(next.look);
    const isMissing = report.status === "finished" && !(wanted in offered);
    const other = plans ? "error" : Object.keys(offered)[0];
    if (other && (isMissing || (plans && wanted === "return"))) this.view({ series: other });
  }
}
