import type { BanditPicture } from "../api/generated";
import { compact, roundUp, short } from "../format";
import { clamped } from "../numbers";
import type { Request } from "../state/request";
import { actionsIn, isRacing } from "../state/view";
import type { Size } from "../useSize";
import type { WorldProps } from "./BoardView";
import { marksOf, roleOf } from "./marks";
import { Change } from "./moving";
import { selectable } from "./selectable";

const [LEFT, TOP, BELOW] = [44, 34, 46];
const KEY_WIDTH = 285;
const SPREAD = 2.6;
const SLICES = Array.from({ length: 27 }, (_, slice) => (slice / 13 - 1) * SPREAD);

/** Each arm's rewards as a violin about its true mean, with the estimate across it. */
export function BanditView(props: WorldProps & { picture: BanditPicture; room: Size }) {
  const { view, layer, picture, room } = props;
  const { means, noise } = picture;
  const { width, height } = room;
  const initial = [(view.scene.settings as Request).agent.initial_value]
    .flat(2)
    .map((value) => Number(value ?? 0));
  const bounds = [
    ...means.flatMap((mean) => [mean - SPREAD * noise, mean + SPREAD * noise]),
    ...initial,
  ];
  const unit = roundUp((Math.max(...bounds) - Math.min(...bounds)) / 8) || 1;
  const [low, high] = [
    Math.floor(Math.min(...bounds) / unit),
    Math.ceil(Math.max(...bounds) / unit + 0.01),
  ];
  const pitch = (width - LEFT) / means.length;
  const half = Math.min(34, pitch * 0.42);
  const x = (arm: number) => LEFT + (arm + 0.5) * pitch;
  const y = (value: number) =>
    TOP + (1 - clamped((value / unit - low) / (high - low))) * (height - TOP - BELOW);
  const violin = (mean: number) => {
    const edge = (side: number) =>
      SLICES.map((z) => [side * half * Math.exp((-z * z) / 2), y(mean + side * z * noise)]);
    return `M${[...edge(1), ...edge(-1)].join("L")}Z`;
  };
  const estimate = (arm: number) => (layer.ofAction ? layer.ofAction(0, arm) : layer.ofState(0));
  const [marks, { move }] = [marksOf(view), view.latest];
  const greedy = actionsIn(layer.arrows?.(0));
  const every = Math.ceil(30 / pitch);
  // Where only some arms can be labelled, the best is one of them.
  const labelled = (greedy[0] ?? 0) % every;
  return (
    <div
      class="board"
      {...selectable({ rows: 1, columns: 1 }, props.selected, {
        select: props.onSelect,
        pin: props.onPin,
      })}
    >
      <svg class="diagram bandit" width={width} height={height} aria-hidden="true">
        {Array.from({ length: high - low + 1 }, (_, line) => (low + line) * unit).map((level) => (
          <g key={level} class="axes" transform={`translate(0 ${y(level)})`}>
            <path d={`M${LEFT} 0H${width}`} stroke={level ? "var(--grid)" : "var(--edge)"} />
            <text x={LEFT - 18} y={5}>
              {compact(level)}
            </text>
          </g>
        ))}
        <g
          class="keys"
          transform={`translate(${LEFT} 12) scale(${Math.min(1, (width - LEFT) / KEY_WIDTH)})`}
        >
          <path class="estimate" d="M0 0h22" />
          <text x={28} y={5}>
            estimate
          </text>
          <path class="exact" d="M104 0h22" />
          <text x={132} y={5}>
            true mean
          </text>
          <circle class="reward" cx={220} r={5} />
          <text x={231} y={5}>
            reward
          </text>
        </g>
        <g class="axes" transform={`translate(18 ${height - BELOW})`}>
          <text y={22}>arm</text>
          <text y={40}>{layer.ofAction && "pulls"}</text>
        </g>
        {means.map((mean, arm) => {
          const [value, start] = [estimate(arm), layer.initial?.(0, layer.ofAction ? arm : null)];
          const [shown, pulls] = [value ?? start, view.visits[0]?.[arm]];
          const role = layer.only === "source" ? undefined : roleOf(marks, 0, arm);
          return (
            <g key={arm} transform={`translate(${x(arm)} 0)`}>
              <path class="violin" data-greedy={greedy.includes(arm)} d={violin(mean)} />
              <path class="exact" d={`M${-half} ${y(mean)}h${2 * half}`} />
              {shown != null && (
                <g
                  class={role}
                  opacity={value === null ? 0.4 : 1}
                  transform={`translate(0 ${y(shown)})`}
                >
                  <path class="estimate" d={`M${-half} 0h${2 * half}`} />
                  <text class="haloed" y={-7}>
                    {pitch >= 44 && short(Number(shown.toFixed(2)))}
                  </text>
                </g>
              )}
              {move?.action === arm && !isRacing(view) && (
                <circle class="reward" cy={y(move.reward)} r={6} />
              )}
              {arm % every === labelled && (
                <g transform={`translate(0 ${height - BELOW})`}>
                  <text class="name" y={22} font-weight={greedy.includes(arm) ? 700 : 400}>
                    {arm + 1}
                  </text>
                  <text class="note" y={40}>
                    {layer.ofAction && pulls !== undefined && compact(pulls)}
                  </text>
                </g>
              )}
            </g>
          );
        })}
        {marks?.change && move && layer.isEstimate && (
          <Change at={[x(move.action), height - BELOW - 14]} width={width} text={marks.change} />
        )}
      </svg>
    </div>
  );
}
