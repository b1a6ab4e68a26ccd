import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Shot, SimulatedPicture } from "../api/generated";
import { WeightBar } from "../features/WeightBar";
import { short } from "../format";
import { isRacing, type View } from "../state/view";
import { Bars } from "../world/Bars";
import { LayerPicker } from "../world/LayerPicker";
import type { LayerName } from "../world/layers";
import { BufferBar } from "./BufferBar";
import { DRAWINGS } from "./drawings";
import { actionColour, boundsOf } from "./palette";
import { type MapLayer, mapLayersOf, Surfaces } from "./Surfaces";
import { useFilm } from "./useFilm";

interface Props {
  view: View;
  picture: SimulatedPicture;
  title: ComponentChildren;
  /** The Lab's, where null is the values. Without it, the card has its own. */
  layer?: Signal<LayerName | null>;
  isFed?: boolean;
  isLesson?: boolean;
  /** Its tools. */
  children?: ComponentChildren;
}

type Sight = Pick<Shot, "observation" | "q" | "target_q" | "image" | "frames">;

const MOST_GHOSTS = 32;
/** A lesson asks about the training episode, and a smooth motion can be followed this fast. */
const LESSON_WATCHABLE_SPEED = 300;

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

/** A world with no table of states: the environment itself, and what the weights make of it. */
export function SimulatedCard({
  view,
  picture,
  title,
  layer: labs,
  isFed,
  isLesson,
  children,
}: Props) {
  const own = useSignal<LayerName | null>(null);
  const wanted = labs ?? own;
  const setLayer = (name: MapLayer) => {
    wanted.value = name === "Value" ? null : name;
  };
  const film = useFilm(view, picture.pace, isLesson ? LESSON_WATCHABLE_SPEED : undefined);
  const { network, linear, values } = view;
  const seen = network ?? linear;
  if (!seen) return null;
  const sight = film?.shot ?? {
    frames: [],
    ...seen,
    q: values.q?.[0] ?? [],
    target_q: network?.target_q?.[0] ?? null,
  };
  const layers = mapLayersOf(view);
  const layer = layers.find((name) => name === wanted.value) ?? "Value";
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
        {children}
      </div>
      <div class="scene">
        <div class="environment">
          <Environment
            picture={picture}
            sight={sight}
            ghosts={layer === "Replay" ? (network?.minibatch ?? []) : []}
          />
        </div>
        <div class="values">
          {values.q ? (
            <ActionValues view={view} sight={sight} />
          ) : (
            <p>
              V here: <b>{short(values.v[0] ?? Number.NaN)}</b>
            </p>
          )}
        </div>
      </div>
      {network && picture.has_frames ? (
        <div class="strips">
          <Strip label="What the network sees: four frames, oldest first" frames={sight.frames} />
          <Strip label="From the minibatch" frames={network.minibatch_frames} />
        </div>
      ) : (
        <Surfaces
          {...{ view, picture, layer, isFed }}
          observation={sight.observation}
          path={film?.path ?? linear?.path ?? []}
        >
          <LayerPicker names={layers} chosen={layer} onChange={setLayer} />
        </Surfaces>
      )}
      {network && <BufferBar network={network} />}
      {linear && <WeightBar view={view} linear={linear} />}
    </section>
  );
}
