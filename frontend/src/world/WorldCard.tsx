import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Truth } from "../api/generated";
import { offers } from "../embed/options";
import { WeightBar } from "../features/WeightBar";
import { whole } from "../format";
import { BufferBar } from "../network/BufferBar";
import { useFilm } from "../network/useFilm";
import type { Branch } from "../state/branch";
import { isCramped, presents } from "../state/display";
import type { Mode, Tools } from "../state/tools";
import { plans, type View } from "../state/view";
import { type Size, useSize } from "../useSize";
import { Footnote } from "./Footnote";
import { LayerPicker } from "./LayerPicker";
import { type Layer, layerOf, layersOf, ownLayer, pairOf, partFor, truthsOf } from "./layers";
import type { Fan } from "./marks";
import { FilmedMove } from "./moving";
import { SideBySide } from "./SideBySide";
import { phoneHeight, World } from "./World";

const FILM_PACE = 4;

interface Props {
  tools: Tools;
  branch: Branch;
  view: View;
  title: ComponentChildren;
  /** Whether the controls are its own, and not those of the run beside it. */
  isInHand: boolean;
  fan?: Fan;
}

export function Modes({ tools, branch, view }: Pick<Props, "tools" | "branch" | "view">) {
  const { controls } = branch.run.value;
  const button = (mode: Mode, label: string, hint: string) => (
    <button
      type="button"
      title={hint}
      aria-pressed={tools.mode.value === mode}
      onClick={() => tools.toggle(mode)}
    >
      {label}
    </button>
  );
  const canDrive =
    offers("drive") && controls.includes("act") && !plans(view) && view.scene.choices.length > 1;
  return (
    <div class="tools">
      {canDrive && button("drive", "Drive", "Choose the agent's moves yourself")}
      {offers("edit") &&
        view.scene.grid &&
        controls.includes("set") &&
        button("edit", "Edit", "Paint the world")}
    </div>
  );
}

export function WorldCard({ tools, branch, view, title, isInHand, fan }: Props) {
  const { scene } = view;
  const [ref, room] = useSize();
  const [chosen, onSelect] = useState<number | null>(null);
  const names = layersOf(view);
  const name = names.find((each) => each === tools.layer.value) ?? ownLayer(view);
  const truth = useMemo(
    () => (truthsOf(view)[tools.truth.value] ?? scene.truths[0]) as Truth,
    [scene, tools.truth.value],
  );
  const selected = chosen !== null && chosen < scene.states.length ? chosen : null;
  const [layer, pair] = useMemo(
    () => [layerOf(name, view, truth), pairOf(name, view, truth)] as const,
    // The truth stays the same from frame to frame, and need not be painted again.
    [name, truth, name === "True" && !plans(view) ? view.beside?.[0]?.scene : view],
  );
  useEffect(() => branch.alsoShow(partFor(name)), [name, branch]);

  const film = useFilm(view, FILM_PACE);
  const filmed = film && {
    index: film.index,
    state: film.previous.observation[0] ?? 0,
    next_state: film.shot.observation[0] ?? 0,
  };
  const world = (shown: Layer, size: Size) => (
    <World
      {...{ view, truth, selected, onSelect, fan }}
      layer={shown}
      room={size}
      isBare={Boolean(pair || title) || presents.value || isCramped.value}
      pinned={isInHand ? (tools.pinned.value?.state ?? null) : null}
      onPin={(state) => branch.origin.isFed || tools.pin(state)}
      editor={isInHand && tools.mode.value === "edit" ? tools.editor : undefined}
    />
  );
  return (
    <section class="card world" aria-label={isInHand ? "World" : "The world beside it"}>
      <div class="heading">
        {title}
        {isInHand && (
          <>
            <LayerPicker
              names={names}
              chosen={name}
              onChange={(to) => {
                tools.layer.value = to;
              }}
            />
            <Modes tools={tools} branch={branch} view={view} />
          </>
        )}
      </div>
      <div
        class="room"
        ref={ref}
        style={{ "--phone-height": phoneHeight(view, Boolean(pair), isCramped.value) }}
      >
        <FilmedMove.Provider value={filmed}>
          {room.width > 0 &&
            (pair ? (
              <SideBySide layers={pair} picture={scene.picture} room={room} draw={world} />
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
      <Footnote {...{ view, tools, name, layer, truth, selected }} isFilmed={Boolean(filmed)} />
      {view.linear && <WeightBar view={view} linear={view.linear} />}
    </section>
  );
}
