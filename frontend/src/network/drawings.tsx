/** Gymnasium's classic worlds, drawn from an observation, on a canvas of 360 by 180. */

import type { ComponentChildren } from "preact";

interface Drawing {
  scenery: ComponentChildren;
  body(observation: number[]): ComponentChildren;
}

const degrees = (radians: number) => (radians * 180) / Math.PI;

const TRACK = 68;

const cartPole: Drawing = {
  scenery: <path class="ground" d={`M${180 - 2.4 * TRACK} 146v14H${180 + 2.4 * TRACK}v-14`} />,
  body: ([position = 0, , angle = 0]) => (
    <g transform={`translate(${180 + position * TRACK} 140)`}>
      <rect class="metal" x={-26} y={-8} width={52} height={22} rx={5} />
      <path
        class="metal"
        d="M-15 8a6 6 0 1 1 0 12a6 6 0 1 1 0-12M15 8a6 6 0 1 1 0 12a6 6 0 1 1 0-12"
      />
      <rect
        class="limb"
        x={-4.5}
        y={-112}
        width={9}
        height={116}
        rx={4.5}
        transform={`rotate(${degrees(angle)})`}
      />
    </g>
  ),
};

const hill = (position: number) =>
  [10 + ((position + 1.2) / 1.8) * 340, 108 - 62 * Math.sin(3 * position)] as const;
const slope = Array.from({ length: 61 }, (_, i) => hill(-1.2 + 0.03 * i));

const mountainCar: Drawing = {
  scenery: (
    <>
      <path class="ground" d={`M${slope.join("L")}`} />
      <path class="limb" d={`M${hill(0.5)}v-34l20 7l-20 7`} />
    </>
  ),
  body: ([position = 0]) => (
    <g
      transform={`translate(${hill(position)}) rotate(${-degrees(Math.atan((186 * Math.cos(3 * position)) / (340 / 1.8)))})`}
    >
      <path class="limb" d="M-17-7v-8l6-2l4-8h13l5 8l6 2v8z" />
      <path
        class="metal"
        d="M-9-10a5 5 0 1 1 0 10a5 5 0 1 1 0-10M9-10a5 5 0 1 1 0 10a5 5 0 1 1 0-10"
      />
    </g>
  ),
};

const LINK = 42;
const link = <rect class="limb" x={-4.5} y={-4.5} width={9} height={LINK + 9} rx={4.5} />;

const acrobot: Drawing = {
  scenery: <path class="ground" stroke-dasharray="6 5" d={`M60 ${90 - LINK}H300`} />,
  body: ([cos1 = 1, sin1 = 0, cos2 = 1, sin2 = 0]) => (
    <g transform={`translate(180 90) rotate(${-degrees(Math.atan2(sin1, cos1))})`}>
      {link}
      <g transform={`translate(0 ${LINK}) rotate(${-degrees(Math.atan2(sin2, cos2))})`}>{link}</g>
      <path
        class="metal"
        d={`M0-3a3 3 0 1 1 0 6a3 3 0 1 1 0-6M0 ${LINK - 3}a3 3 0 1 1 0 6a3 3 0 1 1 0-6`}
      />
    </g>
  ),
};

export const DRAWINGS: Record<string, Drawing | undefined> = {
  "cart-pole": cartPole,
  "mountain-car": mountainCar,
  acrobot,
};
