import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Download } from "../api/Download";
import type { Catalog } from "../api/generated";
import { offers } from "../embed/options";
import { Caption } from "../lab/Caption";
import { useClicker } from "../lab/clicker";
import { sweepTitle } from "../runs/title";
import { presents } from "../state/display";
import { recorded } from "../state/recorded";
import { type Request, settingsOf, withSetting } from "../state/request";
import { LayerPicker } from "../world/LayerPicker";
import { type Comparison, curvesQuery } from "./comparison";
import { type Draft, SPLIT, TABS, type Variant } from "./draft";
import { FigureView } from "./FigureView";
import { Form, firstValues, givenIn, requestOf } from "./Form";
import { captionOf, figuresOf } from "./figure";
import { Options } from "./Options";
import { downloadPng } from "./print";
import { Results } from "./Results";
import { Sums } from "./Sums";
import { Worlds } from "./Worlds";

const CSV_POINTS = 100_000;

function Progress({ comparison }: { comparison: Comparison }) {
  const [standing, source] = [comparison.standing.value, comparison.source.value];
  if (!standing || standing.status === "finished") return null;
  const { status, progress, message } = standing;
  const isRunning = status === "running";
  return (
    <div class="progress" data-status={status}>
      <span class="muted" role="status" title={message ?? undefined}>
        {message ?? (isRunning ? "" : status)}
      </span>
      <progress value={progress} aria-label="Share of the seeds that are done" />
      {source?.info && status !== "stopped" && (
        <button type="button" onClick={() => comparison.control(isRunning ? "pause" : "play")}>
          {isRunning ? "Cancel" : "Go on"}
        </button>
      )}
    </div>
  );
}

/** The form, with the axes' values of the case that was clicked. */
function atChosenCase(comparison: Comparison, catalog: Catalog, draft: Draft): Draft | null {
  const { info, results } = comparison.shown.value ?? {};
  const chosen = results?.results.find((each) => each.case === comparison.look.value.case);
  if (!chosen || !info?.axes.length || comparison.isStored) return null;
  const moved = (patch: Variant, isBase: boolean) =>
    info.axes.reduce(
      (sofar, { name, values }, at) =>
        isBase || givenIn(patch, name) !== undefined
          ? withSetting(catalog, sofar as Request, name, values[chosen.place[at + 1] ?? 0])
          : sofar,
      { env: draft.base.env, agent: {}, ...patch } as Variant,
    );
  const variants = draft.variants.map((variant) => {
    const { env, ...rest } = moved(variant, false);
    return variant.env ? { ...rest, env } : rest;
  });
  return { ...draft, base: moved(draft.base, true), variants };
}

function openTab(comparison: Comparison, tab: (typeof TABS)[number]) {
  const [draft, catalog] = [comparison.draft.value, comparison.catalog.value as Catalog];
  const series =
    comparison.look.value.series === SPLIT && tab !== "Curves" ? { series: "error" } : {};
  const leavesStudy = tab !== "Study" && comparison.look.value.tab === "Study";
  const atCase = leavesStudy && draft && atChosenCase(comparison, catalog, draft);
  if (atCase) return comparison.edit(atCase, { tab, ...series });
  if (tab !== "Study" || !draft || Object.keys(draft.axes ?? {}).length)
    return comparison.view({ tab, ...series });
  const setting = settingsOf(catalog, requestOf(draft, draft.variants[0] ?? {})).find(
    ({ slider, in_view }) => slider && in_view,
  );
  const axes = setting && { [setting.name]: firstValues(comparison, setting) };
  comparison.edit({ ...draft, axes }, { tab, ...series });
}

function tabsOf({ draft, source }: Comparison) {
  const isStudy = Boolean(source.value?.info?.axes.length);
  const has = recorded.value
    ? { Curves: !isStudy, Study: isStudy, Worlds: recorded.value.hasRuns }
    : { Curves: true, Study: Boolean(draft.value), Worlds: true };
  return TABS.filter((tab) => has[tab] && offers("tabs"));
}

export function Stage({ comparison, hasTable }: { comparison: Comparison; hasTable: boolean }) {
  const shown = comparison.shown.value;
  const look = comparison.look.value;
  const current = shown?.look.tab === look.tab ? shown : null;
  const figures = useMemo(
    () => (current ? figuresOf(current, look) : []),
    [current?.curves ?? current?.results, look],
  );
  const caption = current ? captionOf(current, look, figures) : "";
  const file = look.tab === "Study" ? "results.csv" : `curves.csv?${curvesQuery(look, CSV_POINTS)}`;
  const isStale = comparison.isBehind.value || shown?.path !== comparison.source.value?.path;
  const values = figures.flatMap(({ traces }) =>
    traces.flatMap(({ y }) => y.filter((each) => each !== null)),
  );
  const isOffScale = look.log && values.length > 0 && values.every((value) => value <= 0);
  const isEmpty = isOffScale || !(values.length || figures.some(({ heat }) => heat));
  const nothing = isOffScale
    ? "A log scale cannot show these values: none is above zero."
    : comparison.standing.value?.status === "running"
      ? "Waiting for the first seeds. The very first use of a method compiles it, which can take half a minute."
      : current &&
        `There is nothing to draw: no seed has finished an episode with this series${look.from === null ? "" : " in this range"}.`;
  return (
    <section class="card figures" aria-label="Results">
      <div class="heading">
        <LayerPicker
          label="View"
          names={tabsOf(comparison)}
          chosen={look.tab}
          onChange={(tab) => openTab(comparison, tab)}
        />
        <div class="tools">
          <Progress comparison={comparison} />
          {current && look.tab !== "Worlds" && comparison.hasAddress && !presents.value && (
            <>
              <Download path={`${current.path}/${file}`} trouble={comparison.trouble}>
                CSV
              </Download>
              <button
                type="button"
                disabled={isEmpty}
                onClick={() =>
                  downloadPng(
                    figures.map((figure) => ({ ...figure, chosen: null })),
                    caption,
                  )
                }
              >
                PNG
              </button>
            </>
          )}
        </div>
      </div>
      {look.tab === "Worlds" ? (
        current && <Worlds comparison={comparison} shown={current} />
      ) : (
        <>
          {offers("options") && !presents.value && <Options comparison={comparison} />}
          <div
            class="drawn"
            hidden={!offers("figure")}
            data-stale={isStale}
            data-source={shown?.path}
            data-status={(current?.curves ?? current?.results)?.status}
          >
            {isEmpty ? (
              <p class="muted">{nothing}</p>
            ) : (
              figures.map((figure, index) => (
                <FigureView
                  key={index}
                  figure={figure}
                  onChange={(changes) => comparison.view(changes)}
                />
              ))
            )}
          </div>
          <p class="caption">{!isEmpty && caption}</p>
          {look.sums && look.tab === "Curves" && current?.info && (
            <Sums
              sizes={current.info.specs.map((spec, at) => ({
                label: current.info?.variants[at] ?? "",
                alpha: (spec as Request).agent.alpha,
              }))}
            />
          )}
          {current && offers("table") && hasTable && (
            <Results comparison={comparison} shown={current} />
          )}
        </>
      )}
    </section>
  );
}

interface Props {
  comparison: Comparison;
  title?: string | null;
  /** Its header. */
  children?: ComponentChildren;
}

export function Compare({ comparison, title, children }: Props) {
  const { trouble, troupe } = comparison;
  const [catalog, draft, source] = [
    comparison.catalog.value,
    comparison.draft.value,
    comparison.source.value,
  ];
  useClicker({
    forwards: () => troupe.step("step"),
    back: troupe.back,
    toggle: () => (troupe.plays.value ? troupe.pause() : troupe.play()),
  });
  const described = catalog && source?.info && sweepTitle(catalog, source.info);
  return (
    <div class="lab compare">
      {children}
      {(presents.value || !children) && <Caption title={title ?? described ?? ""} />}
      <main>
        {catalog && draft && offers("settings") && !presents.value && (
          <Form comparison={comparison} catalog={catalog} draft={draft} />
        )}
        <Stage comparison={comparison} hasTable={!presents.value} />
      </main>
      {trouble.value && (
        <p class="notice trouble" role="alert">
          {trouble.value}
          {draft || source ? (
            <button
              type="button"
              onClick={() => {
                trouble.value = null;
              }}
            >
              OK
            </button>
          ) : (
            comparison.hasAddress && <a href="compare">Start afresh</a>
          )}
        </p>
      )}
    </div>
  );
}
