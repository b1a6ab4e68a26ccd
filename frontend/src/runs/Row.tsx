import type { Signal } from "@preact/signals";
import type { Catalog, RunInfo, SweepInfo } from "../api/generated";
import { compact, whole } from "../format";
import { Download } from "../share/Download";
import { type Request, settingsOf, settingValue, valueText } from "../state/request";
import { describeRun, describeSweep } from "./title";

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A stored run or sweep, as the list shows it. */
export type Item = Pick<
  RunInfo,
  "id" | "name" | "status" | "message" | "created" | "steps" | "episodes"
> & {
  path: string;
  description: string;
  details: string[];
  csv: string;
};

const counted = (count: number, what: string) => `${whole(count)} ${what}${count === 1 ? "" : "s"}`;

export function runItem(catalog: Catalog, run: RunInfo): Item {
  const [spec, latest] = [run.spec as Request, run.restart as Request];
  const given = (name: string) => latest.agent[name] ?? latest[name];
  const settings = settingsOf(catalog, spec)
    .filter(({ symbol, in_view, name }) => symbol && (in_view || given(name)))
    .map(({ symbol, name }) => {
      const first = valueText(settingValue(catalog, spec, name));
      const last = valueText(given(name) ?? first);
      return `${symbol} ${first}${last === first ? "" : ` → ${last}`}`;
    });
  const interventions = (spec.interventions as unknown[]).length;
  const details = [
    ...settings,
    spec.seeds === 1 ? `seed ${spec.seed}` : counted(Number(spec.seeds), "seed"),
    ...(run.forked_at === null ? [] : [`forked at step ${whole(run.forked_at)}`]),
    ...(interventions ? [counted(interventions, "intervention")] : []),
  ];
  return {
    ...run,
    path: `runs/${run.id}`,
    description: describeRun(catalog, run),
    details,
    csv: "episodes.csv",
  };
}

export function sweepItem(catalog: Catalog, sweep: SweepInfo): Item {
  const details = [
    ...sweep.axes.map(
      ({ symbol, label, values }) => `${counted(values.length, "value")} of ${symbol || label}`,
    ),
    `${whole(sweep.seeds_done)} of ${counted(sweep.seeds, "seed")}`,
  ];
  return {
    ...sweep,
    path: `sweeps/${sweep.id}`,
    description: describeSweep(catalog, sweep),
    details,
    csv: "results.csv",
  };
}

interface Props {
  item: Item;
  trouble: Signal<string | null>;
  /** Null if it cannot be overlaid. */
  isChosen: boolean | null;
  onChoose(isChosen: boolean): void;
  onRename(name: string): void;
  onDelete(): void;
}

export function Row({ item, trouble, isChosen, onChoose, onRename, onDelete }: Props) {
  const title = item.name ?? item.description;
  const rename = () => {
    const name = prompt("Name", title)?.trim();
    if (name) onRename(name);
  };
  return (
    <li>
      <div class="what">
        {isChosen !== null && (
          <input
            type="checkbox"
            aria-label={`Overlay ${title}`}
            checked={isChosen}
            onChange={({ currentTarget }) => onChoose(currentTarget.checked)}
          />
        )}
        <div>
          <a href={item.path}>{title}</a>
          <small>
            {[...(title === item.description ? [] : [item.description]), ...item.details].join(
              " · ",
            )}
          </small>
        </div>
      </div>
      <span class="status" data-status={item.status} title={item.message ?? undefined}>
        {item.status}
      </span>
      <span class="size">
        {compact(item.episodes)} episodes <small>{compact(item.steps)} steps</small>
      </span>
      <time dateTime={item.created}>{dates.format(new Date(item.created))}</time>
      <div class="actions">
        <Download path={`${item.path}/${item.csv}`} trouble={trouble}>
          CSV
        </Download>
        <button type="button" onClick={rename}>
          Rename
        </button>
        <button type="button" onClick={() => confirm(`Delete “${title}” for good?`) && onDelete()}>
          Delete
        </button>
      </div>
    </li>
  );
}
