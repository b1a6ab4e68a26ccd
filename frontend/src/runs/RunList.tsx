import { useSignal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { call } from "../api/client";
import type { Catalog, RunPage, ShareList, SweepPage } from "../api/generated";
import { apiUrl } from "../api/link";
import { token } from "../api/token";
import { Header } from "../Header";
import { queryAddress, readQuery } from "../state/address";
import { Links } from "./Links";
import { type Item, Row, runItem, sweepItem } from "./Row";

const REFRESH_MILLISECONDS = 2000;
const MOST_OVERLAID = 8;

const Empty = () => (
  <div class="card empty">
    <h3>No stored runs yet</h3>
    <p>
      Press Save in the <a href="./">Lab</a>, or start one from a terminal:
    </p>
    <pre>{`curl ${apiUrl("runs")}${token.value ? " -H 'Authorization: Bearer YOUR_TOKEN'" : ""} \\\n  -d '{"env": "Taxi-v4", "agent": {"algorithm": "q-learning"}}'`}</pre>
  </div>
);

interface Listing extends ShareList {
  catalog: Catalog;
  runs: RunPage;
  sweeps: SweepPage;
}

/** `runs` and `sweeps` are each list's `before`. */
type Query = Partial<Record<"search" | "runs" | "sweeps", string>>;

export function RunList() {
  const [query, setQuery] = useState<Query>(() => readQuery(location));
  const [listing, setListing] = useState<Listing | null>(null);
  const trouble = useSignal<string | null>(null);
  const [chosen, setChosen] = useState<string[]>([]);
  const [changes, setChanges] = useState(0);
  const report = (error: Error) => {
    trouble.value = error.message;
  };

  useEffect(() => {
    document.title = "Runs · tdlab";
    let [isCurrent, catalog] = [true, listing?.catalog];
    const page = <Page,>(kind: "runs" | "sweeps") => {
      const fields = { search: query.search ?? "", ...(query[kind] && { before: query[kind] }) };
      return call<Page>("GET", `${kind}?${new URLSearchParams(fields)}`);
    };
    const refresh = async () => {
      catalog ??= await call<Catalog>("GET", "catalog");
      const [runs, sweeps] = await Promise.all([page<RunPage>("runs"), page<SweepPage>("sweeps")]);
      const { shares } = await call<ShareList>("GET", "shares");
      if (!isCurrent) return;
      setListing({ catalog, runs, sweeps, shares });
      trouble.value = null;
    };
    refresh().catch(report);
    const timer = setInterval(
      () => document.hidden || refresh().catch(report),
      REFRESH_MILLISECONDS,
    );
    return () => {
      isCurrent = false;
      clearInterval(timer);
    };
  }, [query, changes]);

  const search = (words: string) => {
    setQuery({ search: words });
    history.replaceState(null, "", queryAddress("runs", { search: words || null }));
  };
  const send = (method: string, { path }: Item, body?: object) =>
    call(method, path, body).then(() => setChanges((count) => count + 1), report);
  const list = (kind: "runs" | "sweeps", items: Item[], next: number | null) => (
    <>
      <ul class="card" hidden={!items.length}>
        {items.map((item) => (
          <Row
            key={item.id}
            item={item}
            trouble={trouble}
            isChosen={kind === "runs" ? chosen.includes(item.id) : null}
            onChoose={(isChosen) =>
              setChosen([...chosen.filter((id) => id !== item.id), ...(isChosen ? [item.id] : [])])
            }
            onRename={(name) => send("PATCH", item, { name })}
            onDelete={() => {
              setChosen(chosen.filter((id) => id !== item.id));
              send("DELETE", item);
            }}
          />
        ))}
      </ul>
      <nav aria-label={`Pages of ${kind}`}>
        {query[kind] && (
          <a href={queryAddress("runs", { ...query, [kind]: null })}>Newest {kind}</a>
        )}
        {next && <a href={queryAddress("runs", { ...query, [kind]: next })}>Older {kind}</a>}
      </nav>
    </>
  );
  const [runs, sweeps] = [listing?.runs.runs ?? [], listing?.sweeps.sweeps ?? []];
  const isEmpty = listing && !runs.length && !sweeps.length;
  return (
    <>
      <Header page="Runs" />
      <main class="runs">
        <div class="heading">
          <h2>Runs</h2>
          <input
            type="search"
            aria-label="Search"
            placeholder="Search"
            maxLength={200}
            value={query.search ?? ""}
            onInput={({ currentTarget }) => search(currentTarget.value)}
          />
          <button
            type="button"
            class="primary"
            title={`Tick up to ${MOST_OVERLAID} runs, to see their curves together`}
            disabled={!chosen.length || chosen.length > MOST_OVERLAID}
            onClick={() => location.assign(queryAddress("compare", { runs: chosen.join() }))}
          >
            Overlay{chosen.length > 0 && ` ${chosen.length}`}
          </button>
        </div>
        {isEmpty && (query.search ? <p class="muted">Nothing has all those words.</p> : <Empty />)}
        {listing &&
          list(
            "runs",
            runs.map((run) => runItem(listing.catalog, run)),
            listing.runs.next,
          )}
        {sweeps.length > 0 && <h2>Comparisons and sweeps</h2>}
        {listing &&
          list(
            "sweeps",
            sweeps.map((sweep) => sweepItem(listing.catalog, sweep)),
            listing.sweeps.next,
          )}
        {listing && !query.search && (
          <Links
            shares={listing.shares}
            trouble={trouble}
            onChange={() => setChanges((count) => count + 1)}
          />
        )}
      </main>
      {trouble.value && (
        <p class="notice trouble" role="alert">
          {trouble.value}
        </p>
      )}
    </>
  );
}
