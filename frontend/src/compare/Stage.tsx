import { useMemo } from "preact/hooks";
import { offers } from "../embed/options";
import { Download } from "../share/Download";
import { presents } from "../state/display";
import type { Request } from "../state/request";
import { LayerPicker } from "../world/LayerPicker";
import { captionOf } from "./caption";
import type { Comparison } from "./comparison";
import { FigureView } from "./FigureView";
import { figuresOf } from "./figure";
import { Options } from "./Options";
import { downloadPng } from "./print";
import { curvesQuery } from "./queries";
import { Results } from "./Results";
import { Sums } from "./Sums";
import { openTab, tabsOf } from "./tabs";
import { Worlds } from "./Worlds";

const CSV_POINTS = 100_000;

function Progress({ comparison }: { comparison: Comparison }) {
  const [standing, source] = [comparison.standing.value, comparison.source.value];
  if (!standing || standing.status === "finished") return null;
  const { status, progress } = standing;
  const isRunning = status === "running";
  return (
    <div class="progress" data-status={status}>
      <span class="muted" role="status">
        {isRunning ? "" : status}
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
  const message = comparison.standing.value?.message;
  const nothing = message
    ? ""
    : isOffScale
      ? "A log scale cannot show these values: none is above zero."
      : comparison.standing.value?.status === "running"
        ? "Waiting for the first seeds. The very first use of a method compiles it, which can take half a minute."
        : current &&
          `There is nothing to draw: no seed has finished an episode with this series${look.from === null ? "" : " in this range"}.`;
  return (
    <section class="card figures" aria-label="Results">
      {message && (
        <p class="refusal" role="alert">
          {message}
        </p>
      )}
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
