import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Network, Shot, SimulatedPicture, ValueMap } from "../api/generated";
import { useLatest } from "../api/useLatest";
import { short } from "../format";
import { isRacing, type View } from "../state/view";
import { Bars } from "../world/Bars";
import { LayerPicker } from "../world/LayerPicker";
import { BufferBar } from "./BufferBar";
import { DRAWINGS } from "./drawings";
import { MAP_LAYERS, type MapLayer, Maps } from "./Maps";
import { actionColour, boundsOf, valueColour } from "./palette";
import { useFilm } from "./useFilm";

interface Props {
  view: View;
  picture: SimulatedPicture;
  title: ComponentChildren;
}

type Sight = Pick<Shot, "observation" | "q" | "target_q" | "image" | "frames">;

const MOST_GHOSTS = 32;
const MAP_GAP_MILLISECONDS = 200;

function Environment({
  picture,
  sight,
  ghosts,
}: {
  picture: SimulatedPicture;
  sight: Sight;
  ghosts: number[][];
}) {
  const drawing = DRAWINGS[picture.drawing];
  if (!drawing) {
    return sight.image ? (
      <img class={picture.has_frames ? "pixels" : ""} src={sight.image} alt="The environment" />
    ) : (
      <p class="muted">
        Nothing to see yet. An environment is shown if it can render an rgb_array.
      </p>
    );
  }
  return (
    <svg viewBox="0 0 360 180" role="img" aria-label="The environment">
      {drawing.scenery}
      <g class="ghosts">{ghosts.slice(0, MOST_GHOSTS).map(drawing.body)}</g>
      {drawing.body(sight.observation)}
    </svg>
  );
}

function ActionValues({ view, sight: { q, target_q } }: { view: View; sight: Sight }) {
  const best = Math.max(...q.map((value) => value ?? Number.NEGATIVE_INFINITY));
  const bars = view.scene.actions.map((name, action) => ({
    name,
    value: q[action] ?? null,
    other: target_q?.[action] ?? null,
    colour: actionColour(action),
    class: q[action] === best ? "best" : undefined,
  }));
  // Actions differ by far less than their values, so the bars start near the least of them.
  const [low, high] = boundsOf([...q, ...(target_q ?? [])]);
  const otherLabel = target_q ? "target" : undefined;
  const title = `bars from ${short(low)}`;
  return <Bars {...{ title, otherLabel, bars, low, high }} origin={low} />;
}

const Strip = ({ label, frames }: { label: string; frames: string[] }) => (
  <figure class="strip">
    <figcaption>{label}</figcaption>
    <div>
      {frames.map((frame, index) => (
        <img key={index} class="pixels" src={frame} alt={`${label} ${index + 1}`} />
      ))}
    </div>
  </figure>
);

interface SurfacesProps extends Props {
  sight: Sight;
  layer: MapLayer;
  children: ComponentChildren;
}

/** Maps over two chosen dimensions, with their controls. */
function Surfaces({
  view,
  picture: { dimensions, drawing },
  sight,
  layer,
  children,
}: SurfacesProps) {
  // In the worlds that the page draws, the last two dimensions say the most.
  const last = drawing === "image" ? Math.min(1, dimensions.length - 1) : dimensions.length - 1;
  const [axes, setAxes] = useState<[number, number]>([Math.max(0, last - 1), last]);
  const path = `runs/${view.run}/map?x=${axes[0]}&y=${axes[1]}`;
  const map = useLatest<ValueMap>(path, view.step, MAP_GAP_MILLISECONDS)?.reply;
  const bounds = boundsOf([...(map?.online.v ?? []), ...(map?.target?.v ?? [])]);
  const stops = [0, 1, 2, 3, 4].map((stop) => valueColour(stop, [0, 4]));
  const picker = (side: 0 | 1, label: string) => (
    <select
      aria-label={label}
      value={axes[side]}
      onChange={({ currentTarget }) =>
        setAxes(axes.with(side, Number(currentTarget.value)) as [number, number])
      }
    >
      {dimensions.map(({ name }, index) => (
        <option key={name} value={index}>
          {name}
        </option>
      ))}
    </select>
  );
  return (
    <>
      <div class="heading">
        {children}
        <span class="axis-pickers">
          {picker(1, "Upwards")} by {picker(0, "Across")}
        </span>
        <span class="legend" style={{ visibility: layer === "Policy" ? "hidden" : "visible" }}>
          {short(bounds[0])}
          <i style={{ background: `linear-gradient(to right, ${stops})` }} />
          {short(bounds[1])}
        </span>
      </div>
      {map ? (
        <Maps
          {...{ map, bounds, layer, dimensions, axes }}
          network={view.network as Network}
          observation={sight.observation}
        />
      ) : (
        <div class="planes" />
      )}
    </>
  );
}

/** A world with no table of states: the environment itself, and what the network makes of it. */
export function SimulatedCard(props: Props) {
  const { view, picture, title } = props;
  const [layer, setLayer] = useState<MapLayer>("Value");
  const film = useFilm(view, picture.pace);
  const { network } = view;
  if (!network) return null;
  const sight = film?.shot ?? {
    ...network,
    q: view.values.q?.[0] ?? [],
    target_q: network.target_q?.[0] ?? null,
  };
  const playing = `Playing greedily${isRacing(view) ? " while it trains" : ""}`;
  return (
    <section class="card world simulated" data-frames={picture.has_frames} aria-label="World">
      <div class="heading">
        {title}
        <h2>{film ? playing : "The training episode"}</h2>
        {film && (
          <span class="muted">
            return so far <b data-score>{short(film.shot.score)}</b>
          </span>
        )}
      </div>
      <div class="scene">
        <div class="environment">
          <Environment
            picture={picture}
            sight={sight}
            ghosts={layer === "Replay" ? network.minibatch : []}
          />
        </div>
        <div class="values">
          <ActionValues view={view} sight={sight} />
        </div>
      </div>
      {picture.has_frames ? (
        <div class="strips">
          <Strip label="What the network sees: four frames, oldest first" frames={sight.frames} />
          <Strip label="From the minibatch" frames={network.minibatch_frames} />
        </div>
      ) : (
        <Surfaces {...props} sight={sight} layer={layer}>
          <LayerPicker names={MAP_LAYERS} chosen={layer} onChange={setLayer} />
        </Surfaces>
      )}
      <BufferBar network={network} />
    </section>
  );
}
