import { offers } from "../embed/options";
import { TargetShift } from "../features/TargetShift";
import { questionsFor } from "../state/quiz";
import type { Tools } from "../state/tools";
import { plans, type View } from "../state/view";
import { useSize } from "../useSize";
import { Pseudocode } from "./Pseudocode";
import { Tex } from "./Tex";
import { changeText, termsOf } from "./terms";
import { moveText, reasonText } from "./words";

const BACKUP_TITLES = { evaluate: "Evaluating", improve: "Improving", maximise: "Backing up" };

function headingOf(view: View, isFresh: boolean): [string, string | null] {
  const { scene, network } = view;
  const { move, update, backup } = view.latest;
  if (backup) {
    const title = `${BACKUP_TITLES[backup.kind]} ${scene.states[backup.state]}`;
    if (view.linear)
      return [
        `Error of ${scene.states[backup.state]}`,
        backup.ends_sweep ? "then the weights move" : "the weights wait for the sweep",
      ];
    return [title, backup.kind === "improve" ? null : changeText(view)];
  }
  if (plans(view)) return ["The backup", null];
  if (update && network && network.capacity > 1) {
    return ["From the minibatch", moveText(scene, { ...update, action: update.column })];
  }
  // A method that waits for more rewards last updated some other state.
  const isElsewhere = update && !network && (!isFresh || update.state !== move?.state);
  const isNamed = isElsewhere && scene.picture.kind !== "simulated";
  const place = isNamed ? ` of ${scene.states[update.state]}` : "";
  const title = isElsewhere ? (isFresh ? "Update" : "Last update") : "This update";
  return [title + place, move && moveText(scene, move)];
}

function Guess({ view, tools: { quiz, session } }: { view: View; tools: Tools }) {
  const questions = questionsFor(view);
  const asked = quiz.question.value;
  const isSteered = session.branch?.run.value.controls.includes("step");
  if (!questions.length || !isSteered || !offers("guess")) return null;
  return (
    <select
      aria-label="Guess"
      title="Step hides this until the class has answered"
      data-on={asked !== null}
      value={(asked && (questions.includes(asked) ? asked : questions[0])) || ""}
      onChange={({ currentTarget }) => {
        quiz.ask(questions.find((each) => each === currentTarget.value) ?? null);
        currentTarget.blur();
      }}
    >
      <option value="">{asked ? "No guessing" : "Guess"}</option>
      {questions.map((each) => (
        <option key={each} value={each}>
          Guess {each}
        </option>
      ))}
    </select>
  );
}

export function Equation({ view, tools }: { view: View; tools: Tools }) {
  const [ref, { width }] = useSize();
  const { scene, step } = view;
  const { update, backup } = view.latest;
  const { method } = scene;
  const terms = termsOf(view);
  const isFresh = Boolean(backup || (update && (update.step === step || view.network)));
  const [title, route] = headingOf(view, isFresh);
  const [rule = method.equation, worked = method.worked] =
    (backup?.kind === "improve" && method.improving) || [];
  const place = scene.states[(backup ?? update)?.state ?? 0];
  const { showsCode } = tools;
  return (
    <section class="card equation" aria-label="The latest update">
      <div class="heading">
        <h2>{title}</h2>
        {route && <b data-move>{route}</b>}
        <div class="tools">
          <Guess view={view} tools={tools} />
          {offers("code") && (
            <button
              type="button"
              aria-pressed={showsCode.value}
              title="Show the pseudocode"
              onClick={() => {
                showsCode.value = !showsCode.value;
              }}
            >
              Code
            </button>
          )}
        </div>
      </div>
      <div class="working">
        {showsCode.value && <Pseudocode view={view} />}
        <div class="sum" ref={ref}>
          <div class="lines" data-stale={!isFresh}>
            <Tex tex={rule} terms={terms} width={width} isSpoken />
            <Tex tex={worked} terms={terms} width={width} />
          </div>
          <p class="reason" data-asks={Boolean(view.veil)}>
            {reasonText(view)}
          </p>
          {view.linear && !plans(view) && <TargetShift view={view} />}
        </div>
      </div>
      <p class="unseen" aria-live={view.status === "paused" ? "polite" : "off"}>
        {backup && `${place}: ${terms.new}, from ${terms.backup}.`}
        {isFresh &&
          update &&
          `${place} went from ${terms.old} to ${terms.new}: target ${view.veil ? "hidden" : terms.target}, ` +
            `${method.error_name} ${terms.delta}, step size ${terms.alpha}.`}
      </p>
    </section>
  );
}
