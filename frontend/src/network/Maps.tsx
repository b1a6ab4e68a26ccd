import { useLayoutEffect, useRef } from "preact/hooks";
import type { Dimension, Network, Surface, ValueMap } from "../api/generated";
import { short } from "../format";
import { ink } from "../state/theme";
import { actionColour, valueColour } from "./palette";

export const MAP_LAYERS = ["Value", "Policy", "Replay"] as const;
export type MapLayer = (typeof MAP_LAYERS)[number];

interface Props {
  map: ValueMap;
  bounds: [number, number];
  layer: MapLayer;
  network: Network;
  observation: number[];
  dimensions: Dimension[];
  axes: [number, number];
}

function Plane({ name, surface, ...props }: Props & { name: string; surface: Surface }) {
  const { map, bounds, layer, network, observation, dimensions, axes } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d") as CanvasRenderingContext2D;
    surface.v.forEach((value, cell) => {
      const action = surface.action[cell] ?? 0;
      context.fillStyle =
        layer === "Policy" ? actionColour(action) : valueColour(value ?? 0, bounds);
      if (value === null) context.fillStyle = ink("hatch");
      context.fillRect(cell % map.side, Math.floor(cell / map.side), 1, 1);
    });
  }, [surface, layer, ...bounds]);

  const [across, up] = axes.map((axis) => dimensions[axis]) as [Dimension, Dimension];
  const share = (value = 0, { low, high }: Dimension) =>
    100 * Math.max(0, Math.min(1, (value - low) / (high - low)));
  // A line of no length with round caps is a dot, and stays round when the plane is stretched.
  const dots = (points: number[][]) =>
    points.map((p) => `M${share(p[axes[0]], across)} ${100 - share(p[axes[1]], up)}h0`).join("");
  return (
    <figure class="plane" data-layer={layer}>
      <figcaption>{name}</figcaption>
      <span class="up">
        <span>{short(up.high)}</span>
        <span>{short(up.low)}</span>
      </span>
      <div
        role="img"
        aria-label={`${layer} of the ${name} network over ${across.name} and ${up.name}`}
      >
        <canvas ref={canvas} width={map.side} height={map.side} />
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          {layer === "Replay" && <path class="remembered" d={dots(network.remembered)} />}
          {layer === "Replay" && <path class="drawn updated" d={dots(network.minibatch)} />}
          <path class="rim" d={dots([observation])} />
          <path class="here" d={dots([observation])} />
        </svg>
      </div>
      <span class="across">
        <span>{short(across.low)}</span>
        {across.name}
        <span>{short(across.high)}</span>
      </span>
    </figure>
  );
}

export const Maps = (props: Props) => (
  <div class="planes">
    <Plane {...props} name="online" surface={props.map.online} />
    {props.map.target && <Plane {...props} name="target" surface={props.map.target} />}
  </div>
);
