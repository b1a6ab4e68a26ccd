import type { Truth } from "../api/generated";
import { actionColour } from "../network/palette";
import type { Tools } from "../state/tools";
import { isRacing, type View } from "../state/view";
import { initialsOf } from "./board";
import { Legend } from "./Legend";
import { type Layer, type LayerName, ownLayer, truthsOf } from "./layers";
import { readout } from "./readout";

interface Props {
  view: View;
  tools: Tools;
  name: LayerName;
  layer: Layer;
  truth: Truth;
  selected: number | null;
  isFilmed: boolean;
}

const MOST_KEYED_ACTIONS = 4;

/** What the marks on the world mean. That matters more than what the layer does. */
function workingsText(view: View): string | null {
  const { trail = [], traces = [], planned = [] } = isRacing(view) ? {} : view.latest;
  if (traces.length) return "a dot's area is its trace";
  if (planned.length) return "◆ marks a planning update";
  return trail.length > 1 ? "orange joins the moves that make a target" : null;
}

function Key({ view, layer }: Pick<Props, "view" | "layer">) {
  const { picture, actions } = view.scene;
  if (picture.kind === "bandit") return null;
  if (picture.kind !== "tables" || layer.format || actions.length > MOST_KEYED_ACTIONS) {
    return <Legend layer={layer} />;
  }
  return initialsOf(actions).map((initial, action) => (
    <span key={initial} class="legend">
      <b style={{ background: actionColour(action) }}>{initial}</b>
      {actions[action]}
    </span>
  ));
}

/** The line under the world: the state that is pointed at, or else the key to the layer. */
export function Footnote({ view, tools, name, layer, truth, selected, isFilmed }: Props) {
  const [{ picture }, truths] = [view.scene, truthsOf(view)];
  const offersTruths = truths.length > 1 && (name === "True" || name === "Error");
  const isBandit = picture.kind === "bandit";
  const meaning = isBandit
    ? "shapes are spreads of rewards; greedy is tinted"
    : picture.kind === "graph"
      ? layer.meaning.replace("arrows", "bold ones")
      : layer.meaning;
  return (
    <div class="footnote">
      <output aria-live={view.status === "running" ? "off" : "polite"}>
        {selected !== null && readout(view, truth, selected)}
      </output>
      {selected === null && (
        <>
          <span class="meaning">
            <b>{layer.caption}</b>
            {!offersTruths &&
              `: ${isFilmed ? "the agent plays greedily" : (name === ownLayer(view) && workingsText(view)) || meaning}`}
          </span>
          {offersTruths && (
            <select
              aria-label="Truth"
              value={truths.findIndex(({ label }) => label === truth.label)}
              onChange={({ currentTarget }) => {
                tools.truth.value = Number(currentTarget.value);
              }}
            >
              {truths.map(({ label }, index) => (
                <option key={label} value={index}>
                  {label}
                </option>
              ))}
            </select>
          )}
          <span class="keys">
            <span
              class="blank"
              hidden={
                !layer.blank ||
                isBandit ||
                (name === "True" && !truth.undefined.length && truth.label === truths[0]?.label)
              }
            >
              <i class="hatched" />
              {layer.blank}
            </span>
            <Key view={view} layer={layer} />
          </span>
        </>
      )}
    </div>
  );
}
