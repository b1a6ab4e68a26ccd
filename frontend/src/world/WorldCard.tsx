import { useEffect, useMemo, useState } from "preact/hooks";
import type { Truth } from "../api/generated";
import { compact, signed, whole } from "../format";
import { dark } from "../state/theme";
import type { View } from "../state/view";
import { useSize } from "../useSize";
import { ChainView } from "./ChainView";
import { colourer } from "./colours";
import { GridView } from "./GridView";
import { hasActionValues, type Layer, type LayerName, layerOf, layersOf } from "./layers";
import { readout } from "./readout";
import { TaxiView } from "./TaxiView";

function Legend({ layer: { scale } }: { layer: Layer }) {
  const { palette } = scale;
  // Estimates can take a sign that no true value has, so both signs are always explained.
  const high = Math.max(-scale.low, scale.high);
  const low = palette === "count" ? scale.low : -high;
  const colour = colourer(scale, dark.value);
  const at = (share: number) => (palette === "count" ? high ** share : low + share * (high - low));
  const stops = [0, 1, 2, 3, 4, 5, 6, 7, 8].map((stop) => colour(at(stop / 8)).css);
  return (
    <span class="legend">
      {compact(low)}
      <i style={{ background: `linear-gradient(to right, ${stops})` }} />
      {low < 0 ? signed(compact(high)) : compact(high)}
    </span>
  );
}

/** On a phone the card has no height of its own, so the world asks for the height that suits it. */
function phoneHeight(view: View): string {
  const { picture } = view.scene;
  if (picture.kind === "chain") return "340px";
  if (picture.kind === "taxi") return `calc(100cqw + ${hasActionValues(view) ? 250 : 90}px)`;
  const aspect = picture.rows.length / (picture.rows[0]?.length ?? 1);
  const bars = hasActionValues(view) && aspect < 0.72 ? 150 : 0;
  return `calc(${Math.min(aspect, 1.4)} * (100cqw - 22px) + ${(picture.wind.length ? 44 : 22) + bars}px)`;
}

interface Props {
  view: View;
  showTdErrors(shown: boolean): void;
}

export function WorldCard({ view, showTdErrors }: Props) {
  const { scene } = view;
  const [ref, room] = useSize();
  const [wanted, setWanted] = useState<LayerName>("Q");
  const [truthIndex, setTruthIndex] = useState(0);
  const [chosen, onSelect] = useState<number | null>(null);
  const names = layersOf(view);
  const name = names.includes(wanted) ? wanted : "V";
  const truth = (scene.truths[truthIndex] ?? scene.truths[0]) as Truth;
  const selected = chosen !== null && chosen < scene.states.length ? chosen : null;
  const layer = useMemo(() => layerOf(name, view, truth), [name, view, truth]);
  useEffect(() => showTdErrors(name === "TD error"), [name]);

  const offersTruths = scene.truths.length > 1 && (name === "True" || name === "Error");
  const props = { view, layer, truth, room, selected, onSelect };
  const { picture } = scene;
  return (
    <section class="card world" aria-label="World">
      <div class="heading">
        <fieldset class="layers" aria-label="Layer">
          {names.map((each) => (
            <button
              key={each}
              type="button"
              aria-pressed={each === name}
              onClick={() => setWanted(each)}
            >
              {each}
            </button>
          ))}
        </fieldset>
        <Legend layer={layer} />
      </div>
      <div class="room" ref={ref} style={{ "--phone-height": phoneHeight(view) }}>
        {room.width > 0 && picture.kind === "grid" && <GridView {...props} picture={picture} />}
        {room.width > 0 && picture.kind === "taxi" && <TaxiView {...props} picture={picture} />}
        {room.width > 0 && picture.kind === "chain" && <ChainView {...props} picture={picture} />}
      </div>
      {truth.undefined.map(({ reason, states }) => (
        <p key={reason} class="undefined">
          <b>
            No finite true value for{" "}
            {states.length === 1 ? scene.states[states[0] ?? 0] : `${whole(states.length)} states`}.
          </b>{" "}
          {reason}
        </p>
      ))}
      <div class="footnote">
        <output aria-live={view.status === "running" ? "off" : "polite"}>
          {selected !== null && readout(view, truth, selected)}
        </output>
        {selected === null && (
          <>
            <span>
              <b>{layer.caption}</b>
              {!offersTruths && `: ${layer.meaning}`}
            </span>
            {offersTruths && (
              <select
                aria-label="Truth"
                value={scene.truths.indexOf(truth)}
                onChange={({ currentTarget }) => setTruthIndex(Number(currentTarget.value))}
              >
                {scene.truths.map(({ label }, index) => (
                  <option key={label} value={index}>
                    {label}
                  </option>
                ))}
              </select>
            )}
            <span class="blank">
              <i class="hatched" />
              {layer.blank}
            </span>
          </>
        )}
      </div>
    </section>
  );
}
