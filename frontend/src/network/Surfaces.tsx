/** Maps of a simulated world over two chosen dimensions, with their controls. */

import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { SimulatedPicture, Surface, ValueMap } from "../api/generated";
import { shared } from "../api/token";
import { useLatest } from "../api/useLatest";
import { Relief } from "../features/Relief";
import { roundUp, short } from "../format";
import { recorded } from "../state/recorded";
import { dark } from "../state/theme";
import type { View } from "../state/view";
import { colourer } from "../world/colours";
import { Legend } from "../world/Legend";
import { type Scale, sharingScale } from "../world/scales";
import { axesOf, dots, outlines, Plane, placeOf } from "./Plane";
import { actionColour, boundsOf, valueColour } from "./palette";

const MAP_LAYERS = ["Value", "Policy", "Replay", "Features", "Footprint"] as const;
export type MapLayer = (typeof MAP_LAYERS)[number];

export const mapLayersOf = ({ network, scene }: View) =>
  MAP_LAYERS.filter(
    (name) =>
      name !== (network ? "Features" : "Replay") && (name !== "Policy" || !scene.method.evaluates),
  );

const MAP_GAP_MILLISECONDS = 200;
// A whole class asks for these.
const FOLLOWER_GAP_MILLISECONDS = 5000;
const COPY_GAP_MILLISECONDS = 1000;

type Numbers = (number | null)[];

interface Painted {
  planes: { name: string; colours: (string | null)[] }[];
  /** The values, as they are named. */
  heights: Numbers;
  bounds: [number, number];
  /** That of a layer which does not show values. */
  scale?: Scale;
}

function aboutZero(name: string, numbers: Numbers, scale: Scale) {
  const colour = colourer(scale, dark.value);
  return {
    scale,
    planes: [{ name, colours: numbers.map((each) => (each ? colour(each).css : null)) }],
  };
}

function painted(map: ValueMap, layer: MapLayer, name: string, sign: number): Painted {
  const signed = ({ v }: Surface) => v.map((value) => value && sign * value);
  const heights = signed(map.online);
  const all = [...heights, ...(map.target ? signed(map.target) : [])];
  // A cost dips just below 0 where nothing has been learned yet.
  const bounds = boundsOf(sign < 0 ? all.map((cost) => cost && Math.max(0, cost)) : all);
  if (layer === "Features") {
    return {
      heights,
      bounds,
      ...aboutZero("shared features", map.shared ?? [], sharingScale(map.shared ?? [])),
    };
  }
  if (layer === "Footprint") {
    const changes = map.footprint?.v ?? [];
    const most = roundUp(Math.max(0, ...changes.map((change) => Math.abs(change ?? 0)))) || 1;
    return {
      heights,
      bounds,
      ...aboutZero("change in value", changes, { palette: "error", low: -most, high: most }),
    };
  }
  const plane = (title: string, surface: Surface) => ({
    name: title,
    colours: signed(surface).map((value, cell) => {
      if (value === null) return null;
      // Weights that have never been touched prefer no action.
      if (layer === "Policy") return value ? actionColour(surface.action[cell] ?? 0) : null;
      return valueColour(value, bounds);
    }),
  });
  const own = layer === "Policy" && name !== "online" ? "greedy action" : name;
  return {
    heights,
    bounds,
    planes: [plane(own, map.online), ...(map.target ? [plane("target", map.target)] : [])],
  };
}

interface Props {
  view: View;
  picture: SimulatedPicture;
  observation: number[];
  /** The episode that led to it. */
  path: number[][];
  layer: MapLayer;
  isFed?: boolean;
  children: ComponentChildren;
}

export function Surfaces({ view, picture, observation, path, layer, isFed, children }: Props) {
  const { dimensions, drawing } = picture;
  const { network, linear, values } = view;
  const [axes, setAxes] = useState(picture.first_axes as [number, number]);
  const slice = { dimensions, axes };
  const address = `runs/${view.run}/map?x=${axes[0]}&y=${axes[1]}`;
  const inClass = isFed ? FOLLOWER_GAP_MILLISECONDS : COPY_GAP_MILLISECONDS;
  const gap = shared.value?.kind === "class" ? inClass : linear ? 50 : MAP_GAP_MILLISECONDS;
  const latest = useLatest<ValueMap>(address, view.step, gap);
  const map = latest?.path === address ? latest.reply : undefined;
  // Where every step costs 1, minus the value is the number of steps to go.
  const isCost = Boolean(linear) && (drawing === "mountain-car" || drawing === "acrobot");
  const name = network ? "online" : isCost ? "cost-to-go" : values.q ? "max Q" : "V";
  const shown = useMemo(
    () => map && painted(map, layer, name, isCost ? -1 : 1),
    [map, layer, name, dark.value],
  );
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
  const route =
    linear &&
    layer !== "Features" &&
    layer !== "Footprint" &&
    `M${[...path, observation].map((point) => placeOf(slice, point)).join("L")}`;
  return (
    <>
      <div class="heading">
        {children}
        <span class="axis-pickers" hidden={dimensions.length <= 2 || Boolean(recorded.value)}>
          {picker(1, "Upwards")} by {picker(0, "Across")}
        </span>
        {shown?.scale ? (
          <Legend layer={{ scale: shown.scale }} />
        ) : (
          <span
            class="legend"
            style={{ visibility: layer === "Policy" && network ? "hidden" : "visible" }}
          >
            {short(shown?.bounds[0] ?? 0)}
            <i style={{ background: `linear-gradient(to right, ${stops})` }} />
            {short(shown?.bounds[1] ?? 1)}
          </span>
        )}
      </div>
      <div class="planes">
        {map &&
          shown?.planes.map((plane) => (
            <Plane key={plane.name} {...plane} {...{ layer, slice, observation }} side={map.side}>
              {layer === "Replay" && (
                <path class="remembered" d={dots(slice, network?.remembered ?? [])} />
              )}
              {layer === "Replay" && (
                <path class="drawn updated" d={dots(slice, network?.minibatch ?? [])} />
              )}
              {layer === "Features" && (
                <path class="tile updated" d={outlines(slice, linear?.boxes ?? [])} />
              )}
              {route && <path class="route-rim" d={route} />}
              {route && <path class="route" d={route} />}
            </Plane>
          ))}
        {map && shown && linear && (
          <Relief
            name={name}
            heights={shown.heights}
            bounds={shown.bounds}
            side={map.side}
            axes={axesOf(slice)}
          />
        )}
      </div>
    </>
  );
}
