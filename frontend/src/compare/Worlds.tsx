import { useEffect, useMemo, useState } from "preact/hooks";
import type { Truth } from "../api/generated";
import { whole } from "../format";
import { Button, Speed } from "../lab/controls";
import { Timeline } from "../lab/Timeline";
import { releasing } from "../leaving";
import { SimulatedCard } from "../network/SimulatedCard";
import { episodeOf, isOver, type View } from "../state/view";
import { useSize } from "../useSize";
import { LayerPicker } from "../world/LayerPicker";
import { Legend } from "../world/Legend";
import { type LayerName, layerOf, layersOf, ownLayer } from "../world/layers";
import { readout } from "../world/readout";
import { World } from "../world/World";
import type { Comparison, Shown } from "./comparison";
import { variantColour } from "./figure";

const SHARED_LAYERS: LayerName[] = ["Q", "V", "Policy", "True", "Error", "Visits"];

function layerFor(view: View, wanted: LayerName) {
  const own = ownLayer(view) === "Q₁ Q₂" ? "Q" : ownLayer(view);
  return layerOf(
    layersOf(view).includes(wanted) ? wanted : own,
    view,
    view.scene.truths[0] as Truth,
  );
}

function Stage({ view, wanted }: { view: View; wanted: LayerName }) {
  const [ref, room] = useSize();
  const [selected, onSelect] = useState<number | null>(null);
  const truth = view.scene.truths[0] as Truth;
  const layer = useMemo(() => layerFor(view, wanted), [view, wanted]);
  const isThere = selected !== null && selected < view.scene.states.length;
  return (
    <>
      <div class="room" ref={ref}>
        {room.width > 0 && (
          <World
            {...{ view, layer, truth, room, onSelect }}
            selected={isThere ? selected : null}
            isBare
            pinned={null}
            onPin={onSelect}
          />
        )}
      </div>
      {isThere && <output>{readout(view, truth, selected)}</output>}
    </>
  );
}

/** As many columns as let a world of this shape be largest. */
function columnsFor(count: number, view: View | undefined, width: number, height: number): number {
  const picture = view?.scene.picture;
  const aspect =
    picture?.kind === "grid" ? (picture.rows[0]?.length ?? 1) / picture.rows.length : 1.3;
  const sizeWith = (columns: number) =>
    Math.min(width / columns - 30, aspect * (height / Math.ceil(count / columns) - 60));
  return Array.from({ length: count }, (_, at) => at + 1).reduce(
    (best, each) => (sizeWith(each) > sizeWith(best) ? each : best),
    1,
  );
}

/** The first seed of each variant, live and side by side. */
export function Worlds({ comparison, shown }: { comparison: Comparison; shown: Shown }) {
  const { troupe } = comparison;
  const wanted = comparison.look.value.layer as LayerName;
  const [ref, room] = useSize();
  const firsts = shown.results?.results.filter(({ place }) => !place.slice(1).some(Boolean));
  useEffect(() => {
    if (firsts)
      troupe.cast(() =>
        Promise.all(firsts.map((each) => comparison.caseOf(shown.path, each.case))),
      );
  }, [shown.path, firsts?.length]);
  useEffect(() => releasing(() => troupe.dismiss()), []);

  const branches = troupe.branches.value;
  const plain = branches.flatMap(({ view }) => view.value ?? []);
  const finite = plain.filter(({ scene }) => scene.picture.kind !== "simulated");
  const names = SHARED_LAYERS.filter((name) =>
    finite.some((view) => layersOf(view).includes(name)),
  );
  const chosen = names.includes(wanted) ? wanted : (names[0] ?? "V");
  const lead = plain.toSorted((one, other) => other.step - one.step)[0];
  const over = plain.every(({ status }) => isOver(status));
  const plays = troupe.plays.value && !over;
  const columns = columnsFor(branches.length, plain[0], room.width, room.height);
  return (
    <div class="worlds">
      <div class="heading">
        <LayerPicker
          names={names}
          chosen={chosen}
          onChange={(layer) => comparison.view({ layer })}
        />
        {finite[0] && finite[0].scene.picture.kind !== "bandit" && (
          <Legend layer={layerFor({ ...finite[0], beside: finite }, chosen)} />
        )}
      </div>
      <div class="stages" ref={ref} style={{ "--columns": columns }}>
        {branches.map(({ origin, view: { value: view } }, index) => {
          const picture = view?.scene.picture;
          const title = (
            <h2>
              <i style={{ background: variantColour(index) }} />
              {origin.name}
              {view && (
                <small>
                  {view.scene.unit} {whole(episodeOf(view))} · step{" "}
                  <span data-step>{whole(view.step)}</span>
                </small>
              )}
            </h2>
          );
          return (
            <section key={index} class="stage" aria-label={origin.name}>
              {title}
              {view && picture?.kind === "simulated" ? (
                <SimulatedCard view={view} picture={picture} title={null} />
              ) : (
                view && <Stage view={{ ...view, beside: finite }} wanted={chosen} />
              )}
            </section>
          );
        })}
      </div>
      <footer class="transport">
        {lead && <Timeline session={troupe} view={lead} />}
        <fieldset class="buttons" aria-label="Transport" disabled={!lead}>
          <Button
            icon="restart"
            needs="restart"
            label="Restart"
            hint="Go back to the beginning"
            onClick={() => troupe.seek({ step: 0 })}
          />
          <Button
            icon="back"
            needs="step"
            label="Back"
            hint="Go back a step"
            disabled={!lead?.step}
            onClick={troupe.back}
          />
          <Button
            primary
            steady
            icon={plays ? "pause" : "play"}
            needs="play"
            label={plays ? "Pause" : "Play"}
            hint="All at one speed"
            disabled={over}
            onClick={plays ? troupe.pause : troupe.play}
          />
          <Button
            icon="step"
            needs="step"
            label="Step"
            hint="Each takes one step"
            disabled={over}
            onClick={() => troupe.step("step")}
          />
          <Button
            icon="episode"
            needs="step"
            label="Episode"
            hint="Each finishes its episode"
            disabled={over}
            onClick={() => troupe.step("episode")}
          />
        </fieldset>
        <p class="position" />
        <Speed session={troupe} />
      </footer>
    </div>
  );
}
