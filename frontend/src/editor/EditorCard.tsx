import type { Catalog } from "../api/generated";
import { Icon } from "../Icon";
import { TextInput } from "../lab/fields";
import { algorithmOf, parseValue, type Request, withAlgorithm } from "../state/request";
import type { Tools } from "../state/tools";
import { DIRECTIONS } from "../world/board";
import {
  type Brush,
  CELL_BRUSHES,
  isOneOf,
  PAYING_BRUSHES,
  POLICY_BRUSHES,
  resized,
  sizeOf,
  WIND_BRUSHES,
} from "./drawing";

const HINTS: Partial<Record<Brush, string>> = {
  floor: "Clears a cell",
  terminal: "Ends the episode",
  reward: "Pays whenever it is entered",
  cliff: "Sends the agent back to a start",
  "wind up": "Adds to a column's wind",
  "wind down": "Takes from a column's wind",
};
const LARGEST_SIDE = 256;

interface NumberProps {
  label: string;
  value: number;
  onChange(value: number): void;
}

function BrushButton({ tools: { editor }, brush }: { tools: Tools; brush: Brush }) {
  const turns = DIRECTIONS.indexOf(brush.replace("wind ", ""));
  return (
    <button
      type="button"
      title={HINTS[brush]}
      aria-label={brush}
      aria-pressed={editor.brush.value === brush}
      onClick={() => {
        editor.brush.value = brush;
      }}
    >
      {turns >= 0 && <Icon name="arrow" turns={turns} />}
      {turns < 0 && brush !== "random" && <i data-brush={brush} />}
      {turns < 0 ? brush : isOneOf(WIND_BRUSHES, brush) && "wind"}
    </button>
  );
}

/** On a phone the brushes are below the fold. */
const bringIntoView = (card: HTMLElement | null) => {
  if (card) requestAnimationFrame(() => card.previousElementSibling?.scrollIntoView());
};

export function EditorCard({ tools }: { tools: Tools }) {
  const { editor, session } = tools;
  const [drawing, brush, branch] = [editor.drawing.value, editor.brush.value, session.branch];
  if (!drawing || !branch) return null;
  const { grid } = drawing;
  const size = sizeOf(grid);
  const catalog = session.catalog.value as Catalog;
  const hasPolicy = (request: Request) =>
    algorithmOf(catalog, request)?.settings.some(({ name }) => name === "policy");
  const evaluator = catalog.algorithms.findLast(
    ({ settings }) =>
      !settings.some(({ name }) => name === "features") &&
      settings.some(({ name, optional, live }) => name === "policy" && live && !optional),
  );

  const refuse = (message: string) => {
    session.trouble.value = message;
  };
  const number = ({ label, value, onChange }: NumberProps) => (
    <label for={`world-${label}`}>
      {label}
      <TextInput
        id={`world-${label}`}
        text={String(value)}
        onChange={(text) => {
          const given = parseValue(text);
          if (typeof given === "number") onChange(given);
          else refuse(`${label}: “${text}” is not a number.`);
        }}
      />
    </label>
  );
  const side = (label: keyof typeof size) =>
    number({
      label,
      value: size[label],
      onChange(to) {
        const wanted = { ...size, [label]: to };
        if (Number.isInteger(to) && to >= 1 && to <= LARGEST_SIDE) {
          editor.apply(resized(drawing, wanted.columns, wanted.rows));
        } else refuse(`${label}: Use a whole number from 1 to ${LARGEST_SIDE}.`);
      },
    });
  const option = (label: string, name: "slip" | "step_reward") =>
    number({
      label,
      value: grid[name] ?? 0,
      onChange: (to) => editor.apply({ ...drawing, grid: { ...grid, [name]: to } }),
    });
  const brushes = (set: object) =>
    (Object.keys(set) as Brush[]).map((each) => (
      <BrushButton key={each} tools={tools} brush={each} />
    ));

  return (
    <section class="card editor" aria-label="World editor" ref={bringIntoView}>
      <div class="heading">
        <h2>Paint the world</h2>
        <div class="tools">
          <button type="button" disabled={!editor.earlier.value.length} onClick={editor.undo}>
            Undo
          </button>
          <button type="button" disabled={!editor.later.value.length} onClick={editor.redo}>
            Redo
          </button>
          <button type="button" popovertarget="world-text">
            As text
          </button>
          <button type="button" class="primary" onClick={() => tools.toggle("edit")}>
            Done
          </button>
        </div>
      </div>
      <fieldset aria-label="Brushes">
        {brushes(CELL_BRUSHES)}
        {brushes(WIND_BRUSHES)}
      </fieldset>
      <fieldset aria-label="Brushes that pay">
        {brushes(PAYING_BRUSHES)}
        {isOneOf(PAYING_BRUSHES, brush) &&
          number({
            label: "pays",
            value: editor.amounts.value[brush],
            onChange(to) {
              editor.amounts.value = { ...editor.amounts.value, [brush]: to };
            },
          })}
      </fieldset>
      <fieldset aria-label="Policy brushes">
        <span class="muted">policy</span>
        {hasPolicy(branch.settings.value)
          ? brushes(POLICY_BRUSHES)
          : evaluator && (
              <button
                type="button"
                onClick={() =>
                  session.startAfresh(withAlgorithm(catalog, branch.request, evaluator.id))
                }
              >
                Switch to {evaluator.title} to paint one
              </button>
            )}
      </fieldset>
      <fieldset class="numbers" aria-label="Size and moves">
        {side("columns")}
        {side("rows")}
        {option("step reward", "step_reward")}
        {option("slip", "slip")}
      </fieldset>
    </section>
  );
}
