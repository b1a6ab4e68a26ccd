import { useEffect, useMemo, useState } from "preact/hooks";
import type { Truth } from "../api/generated";
import { whole } from "../format";
import { BufferBar } from "../network/BufferBar";
import { useFilm } from "../network/useFilm";
import type { View } from "../state/view";
import { type Size, useSize } from "../useSize";
import { ChainView } from "./ChainView";
import { GridView } from "./GridView";
import { LayerPicker } from "./LayerPicker";
import { Legend } from "./Legend";
import { hasActionValues, type Layer, type LayerName, layerOf, layersOf } from "./layers";
import { FilmedMove } from "./moving";
import { readout } from "./readout";
import { SideBySide } from "./SideBySide";
import { TaxiView } from "./TaxiView";

/** On a phone the card has no height of its own, so the world asks for the height that suits it. */
function phoneHeight(view: View): string {
  const { picture } = view.scene;
  if (picture.kind === "chain" || picture.kind === "simulated") return "340px";
  if (picture.kind === "taxi") return `calc(100cqw + ${hasActionValues(view) ? 250 : 90}px)`;
  const aspect = picture.rows.length / (picture.rows[0]?.length ?? 1);
  const bars = hasActionValues(view) && aspect < 0.72 ? 150 : 0;
  return `calc(${Math.min(aspect, 1.4)} * (100cqw - 22px) + ${(picture.wind.length ? 44 : 22) + bars}px)`;
}

const FILM_PACE = 4;

interface Props {
  view: View;
  run: string;
  showTdErrors(shown: boolean): void;
}

export function WorldCard({ view, run, showTdErrors }: Props) {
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
  const film = useFilm(view, run, FILM_PACE);
  const filmed = film && {
    index: film.index,
    state: film.previous.observation[0] ?? 0,
    next_state: film.shot.observation[0] ?? 0,
  };
  const { picture } = scene;
  const world = (shown: Layer, size: Size, isBare = false) => {
    const props = { view, layer: shown, truth, room: size, selected, onSelect, isBare };
    if (picture.kind === "grid") return <GridView {...props} picture={picture} />;
    if (picture.kind === "taxi") return <TaxiView {...props} picture={picture} />;
    return picture.kind === "chain" && <ChainView {...props} picture={picture} />;
  };
  const both = () => ({
    online: { ...layerOf("V", view, truth), only: "updated" as const },
    target: layer,
  });
  return (
    <section class="card world" aria-label="World">
      <div class="heading">
        <LayerPicker names={names} chosen={name} onChange={setWanted} />
        <Legend layer={layer} />
      </div>
      <div class="room" ref={ref} style={{ "--phone-height": phoneHeight(view) }}>
        <FilmedMove.Provider value={filmed}>
          {room.width > 0 &&
            (name === "Target" ? (
              <SideBySide
                layers={both()}
                picture={picture}
                room={room}
                draw={(shown, size) => world(shown, size, true)}
              />
            ) : (
              world(layer, room)
            ))}
        </FilmedMove.Provider>
      </div>
      {view.network && <BufferBar network={view.network} />}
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
            {filmed && <span class="blank">the agent plays greedily</span>}
            <span class="blank" hidden={!layer.blank || Boolean(filmed)}>
              <i class="hatched" />
              {layer.blank}
            </span>
          </>
        )}
      </div>
    </section>
  );
}
