/** One state under dynamic programming, Monte Carlo and TD: the same tree, with other parts lit. */

import type { ComponentChildren } from "preact";
import { short } from "../format";
import type { View } from "../state/view";
import { useSize } from "../useSize";
import { type Draws, useDraws, WAITING } from "./useDraws";
import type { Inspection } from "./useInspection";
import { type Hop, oneStepTarget } from "./visits";

const NODE = { width: 48, height: 22 };
const LEAST_ROW = 38;

interface Node {
  x: number;
  y: number;
  label: string;
  isTerminal?: boolean;
  /** What it counts for, if the target reads its value. */
  value?: number;
}

const Edge = ({ from, to, label }: { from: Node; to: Node; label?: string }) => {
  const [x, y] = [
    from.x + 0.8 * (to.x - from.x),
    (from.y + to.y) / 2 + 5 + Math.max(0, to.y - from.y - 58) / 3,
  ];
  const isUpright = from.x === to.x && !label?.endsWith("%");
  return (
    <>
      <path d={`M${from.x} ${from.y + NODE.height / 2}L${to.x} ${to.y - NODE.height / 2}`} />
      <text class="weight" x={x + (isUpright ? 6 : 0)} y={y} data-beside={isUpright}>
        {label}
      </text>
    </>
  );
};

const Box = ({ x, y, label, isTerminal, value }: Node) => (
  <g class="node" data-is-read={value !== undefined} data-is-terminal={isTerminal}>
    <rect
      {...NODE}
      x={x - NODE.width / 2}
      y={y - NODE.height / 2}
      rx={isTerminal ? 2 : NODE.height / 2}
    />
    <text x={x} y={y + 4.5}>
      {label.length > 6 ? `${label.slice(0, 5)}…` : label}
    </text>
    {value !== undefined && (
      <text class="value" x={x} y={y + NODE.height / 2 + 16}>
        {short(value, 2)}
      </text>
    )}
  </g>
);

interface TreeProps {
  view: View;
  state: number;
  successors: Draws["successors"];
  /** The moves that are lit. Without them, all the successors are. */
  path?: Hop[];
  /** Whether the target ends in an estimate. */
  bootstraps?: boolean;
}

function Tree({ view: { scene, values }, state, successors, path, bootstraps }: TreeProps) {
  const [ref, { width, height }] = useSize();
  const rank = ({ to, chance }: Draws["successors"][number]) => (to === path?.[0]?.to ? 2 : chance);
  const room = Math.max(2, Math.floor(width / (NODE.width + 6)));
  const kept = successors.toSorted((one, other) => rank(other) - rank(one)).slice(0, room);
  const fan = successors.filter((each) => kept.includes(each));
  const spacing = Math.min(width / fan.length, 84);
  const root = { x: width / 2, y: NODE.height / 2 + 2, label: scene.states[state] ?? "" };
  const fanY = root.y + Math.max(LEAST_ROW + 4, Math.min(96, height * 0.3));
  const nodeAt = ({ to, terminated }: Hop, x: number, y: number, isRead = false): Node => ({
    ...{ x, y, label: scene.states[to] ?? "", isTerminal: terminated },
    value: isRead ? (terminated ? 0 : (values.v[to] ?? 0)) : undefined,
  });
  const placeOf = (at: number) => width / 2 + (at - (fan.length - 1) / 2) * spacing;
  const taken = fan.findIndex(({ to }) => to === path?.[0]?.to);
  const rows = Math.max(1, Math.floor((height - fanY - NODE.height / 2 - 2) / LEAST_ROW));
  const [first, ...rest] = path ?? [];
  const later = rest.length > rows ? [...rest.slice(0, rows - 1), ...rest.slice(-1)] : rest;
  const row = Math.min(58, (height - fanY - NODE.height / 2 - 2) / (later.length || 1));
  const chain = (first && taken >= 0 ? [first, ...later] : []).map((hop, at) => ({
    node: nodeAt(hop, placeOf(taken), fanY + at * row, bootstraps),
    label:
      at === later.length && rest.length > rows
        ? `${rest.length - rows + 1} moves`
        : short(hop.reward, 2),
  }));
  return (
    <div class="tree" ref={ref}>
      <svg {...{ width, height }} aria-hidden="true">
        {fan.map((next, at) => {
          const node = nodeAt(next, placeOf(at), fanY, !path);
          return (
            at !== taken && (
              <g key={next.to} class={path ? "unlit" : "lit"}>
                <Edge from={root} to={node} label={path ? "" : `${short(100 * next.chance, 2)}%`} />
                <Box {...node} />
              </g>
            )
          );
        })}
        {chain.map(({ node, label }, at) => (
          <g key={at} class="lit">
            <Edge from={chain[at - 1]?.node ?? root} to={node} label={label} />
            <Box {...node} />
          </g>
        ))}
        {fan.length < successors.length && !path && (
          <text class="weight" x={width / 2} y={fanY + 46}>
            +{successors.length - fan.length} more
          </text>
        )}
        <g class="root">
          <Box {...root} />
        </g>
      </svg>
    </div>
  );
}

interface ColumnProps {
  title: string;
  uses: string;
  formula: string;
  target: number | string;
  children: ComponentChildren;
}

const Column = ({ title, uses, formula, target, children }: ColumnProps) => (
  <figure>
    <figcaption>
      <b>{title}</b> <small>{uses}</small>
    </figcaption>
    {children}
    <p>
      <small>{formula}</small>{" "}
      {typeof target === "number" ? <b data-target>{short(target)}</b> : <i>{target}</i>}
    </p>
  </figure>
);

export function Backups({ view, inspection }: { view: View; inspection: Inspection }) {
  const { gamma, successors, expectation, visits, isWaiting } = useDraws(view, inspection);
  const visit = visits.at(-1);
  const tree = { view, state: inspection.state, successors };
  const unmet = isWaiting ? WAITING : "no visit yet";
  const unended = visit?.isOpen ? "waits for the end" : "was cut off";
  return (
    <div class="backups" aria-busy={isWaiting}>
      <Column
        title="DP"
        uses="all successors"
        formula="Σ p [r + γV(s′)]"
        target={inspection.history ? expectation : WAITING}
      >
        <Tree {...tree} />
      </Column>
      <Column
        title="Monte Carlo"
        uses="a whole episode"
        formula="G = R + γR + …"
        target={visit ? (visit.return ?? unended) : unmet}
      >
        <Tree {...tree} path={visit?.hops() ?? []} />
      </Column>
      <Column
        title="TD"
        uses="one transition"
        formula="R + γV(S′)"
        target={visit ? oneStepTarget(visit.first, gamma, view.values.v) : unmet}
      >
        <Tree {...tree} path={visit ? [visit.first] : []} bootstraps />
      </Column>
    </div>
  );
}
