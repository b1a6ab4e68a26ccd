import { useEffect, useState } from "preact/hooks";
import { apiUrl, call } from "../api/client";
import type { Catalog, RunInfo, RunPage } from "../api/generated";
import { compact, whole } from "../format";
import { Header } from "../Header";
import { type Request, settingsOf, settingValue, valueText } from "../state/request";
import { describeRun, runTitle } from "./title";

const REFRESH_MILLISECONDS = 2000;
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function Row({ catalog, run, onDelete }: { catalog: Catalog; run: RunInfo; onDelete(): void }) {
  const spec = run.spec as Request;
  const title = runTitle(catalog, run);
  const details = [
    ...(title === describeRun(catalog, run) ? [] : [describeRun(catalog, run)]),
    ...settingsOf(catalog, spec)
      .filter(({ symbol }) => symbol)
      .map(({ symbol, name }) => `${symbol} ${valueText(settingValue(catalog, spec, name))}`),
    spec.seeds === 1 ? `seed ${spec.seed}` : `${whole(Number(spec.seeds))} seeds`,
  ];
  return (
    <li>
      <div class="what">
        <a href={`runs/${run.id}`}>{title}</a>
        <small>{details.join(" · ")}</small>
      </div>
      <span class="status" data-status={run.status} title={run.message ?? undefined}>
        {run.status}
      </span>
      <span class="size">
        {compact(run.episodes)} episodes <small>{compact(run.steps)} steps</small>
      </span>
      <time dateTime={run.created}>{dates.format(new Date(run.created))}</time>
      <div class="actions">
        <a class="button" href={apiUrl(`runs/${run.id}/episodes.csv`).href} download>
          CSV
        </a>
        <button type="button" onClick={() => confirm(`Delete “${title}” for good?`) && onDelete()}>
          Delete
        </button>
      </div>
    </li>
  );
}

const Empty = () => (
  <div class="card empty">
    <h3>No stored runs yet</h3>
    <p>
      Press Save in the <a href="./">Lab</a>, or start one from a terminal:
    </p>
    <pre>{`curl ${apiUrl("runs")} \\\n  -d '{"env": "Taxi-v4", "agent": {"algorithm": "q-learning"}}'`}</pre>
  </div>
);

export function RunList() {
  const [catalog, setCatalog] = useState<Catalog | null>(null);
  const [page, setPage] = useState<RunPage | null>(null);
  const [trouble, setTrouble] = useState<string | null>(null);
  const report = (error: Error) => setTrouble(error.message);

  const refresh = async () => {
    if (!catalog) setCatalog(await call<Catalog>("GET", "catalog"));
    setPage(await call<RunPage>("GET", `runs${location.search}`));
    setTrouble(null);
  };
  useEffect(() => {
    document.title = "Runs · tdlab";
    refresh().catch(report);
    const timer = setInterval(
      () => document.hidden || refresh().catch(report),
      REFRESH_MILLISECONDS,
    );
    return () => clearInterval(timer);
  }, [catalog]);

  const remove = ({ id }: RunInfo) => call("DELETE", `runs/${id}`).then(refresh).catch(report);
  return (
    <>
      <Header page="Runs" />
      <main class="runs">
        <h2>Runs</h2>
        {page?.runs.length === 0 && !location.search && <Empty />}
        {catalog && page && page.runs.length > 0 && (
          <ul class="card">
            {page.runs.map((run) => (
              <Row key={run.id} catalog={catalog} run={run} onDelete={() => remove(run)} />
            ))}
          </ul>
        )}
        <nav aria-label="Pages of runs">
          {location.search && <a href="runs">Newest runs</a>}
          {page?.next && <a href={`runs?before=${page.next}`}>Older runs</a>}
        </nav>
      </main>
      {trouble && (
        <p class="notice trouble" role="alert">
          {trouble}
        </p>
      )}
    </>
  );
}
