import { shared } from "../api/token";
import { offers } from "../embed/options";
import { capitalised, whole } from "../format";
import { Icon } from "../Icon";
import type { Branch } from "../state/branch";
import { recorded } from "../state/recorded";
import { endsFrozen, type Request } from "../state/request";
import type { Tools } from "../state/tools";
import { episodeOf, isOver, isPlaying, plans, type View } from "../state/view";
import { DIRECTIONS } from "../world/board";
import { Button, Speed } from "./controls";
import { togglePlay } from "./shortcuts";
import { Timeline } from "./Timeline";

// As on a keyboard.
const PAD_ORDER = ["left", "up", "down", "right"];

interface Props {
  tools: Tools;
  branch: Branch;
  view: View;
}

/** The agent's actions, for a person to take. */
function Pad({ tools: { session }, view }: Props) {
  const { choices } = view.scene;
  const rank = (choice: string) => (PAD_ORDER.indexOf(choice) + 5) % 5;
  const row = view.values.q?.[view.latest.state];
  return (
    <fieldset class="pad" aria-label="Moves" disabled={isOver(view.status)}>
      {choices
        .toSorted((one, other) => rank(one) - rank(other))
        .map((choice) => (
          <button
            key={choice}
            type="button"
            class="primary"
            aria-label={choice}
            disabled={row?.[choices.indexOf(choice)] === null && row.some((q) => q !== null)}
            onClick={() => session.act(choice)}
          >
            {DIRECTIONS.includes(choice) ? (
              <Icon name="arrow" turns={DIRECTIONS.indexOf(choice)} />
            ) : choices.length > 6 ? (
              choice.replace(/^\D+ (?=\d+$)/, "")
            ) : (
              choice
            )}
          </button>
        ))}
    </fieldset>
  );
}

function Playing({ tools: { session, quiz }, branch, view }: Props) {
  const { status, scene, latest } = view;
  const spec = branch.run.value.spec as Request;
  const [over, playing, frozen] = [isOver(status), isPlaying(status), endsFrozen(spec)];
  // A planner that has settled has nothing more to do, however long it is given.
  const isSpent = !plans(view) || latest.episode === spec.episodes || view.step === spec.steps;
  return (
    <>
      {status === "finished" && isSpent && !recorded.value && offers("longer") ? (
        <Button
          primary
          steady
          icon="play"
          needs="play"
          label={frozen ? "Longer" : "Go on"}
          hint={frozen ? "Start again, for twice as long" : "Make the run twice as long"}
          onClick={session.lengthen}
        />
      ) : (
        <Button
          primary={!view.veil}
          steady
          icon={playing ? "pause" : "play"}
          needs="play"
          label={playing ? "Pause" : over ? "Replay" : "Play"}
          hint="Space"
          disabled={over && !(view.step && branch.run.value.controls.includes("seek"))}
          onClick={() => (over ? session.replay() : togglePlay(session))}
        />
      )}
      <Button
        primary={Boolean(view.veil)}
        icon={view.veil ? "eye" : "step"}
        needs="step"
        label={view.veil ? "Reveal" : "Step"}
        hint={view.veil ? "Show the answer (→)" : "Take one step (→)"}
        disabled={over}
        onClick={() => quiz.step()}
      />
      <Button
        icon="episode"
        needs="step"
        label={capitalised(scene.unit)}
        hint={`Finish the ${scene.unit} (Shift + →)`}
        disabled={over}
        onClick={() => session.step("episode")}
      />
    </>
  );
}

function Buttons(props: Props) {
  const { tools, branch, view } = props;
  const { session } = tools;
  const { controls } = branch.run.value;
  const drives = tools.mode.value === "drive" && !plans(view);
  return (
    // A command that cannot be sent would be lost without a word.
    <fieldset class="buttons" aria-label="Transport" disabled={branch.connection.value === "lost"}>
      <Button
        icon="restart"
        label="Restart"
        needs="restart"
        hint="Start again, with the present settings"
        onClick={() => session.startAgain(0)}
      />
      <Button
        icon="back"
        needs="step"
        label="Back"
        hint="Go back a step (←), or an episode (Shift + ←)"
        disabled={!view.step || !controls.includes("seek")}
        onClick={session.back}
      />
      {drives ? <Pad {...props} /> : <Playing {...props} />}
      {plans(view) &&
        !recorded.value &&
        view.scene.choices.map((choice) => (
          <Button
            key={choice}
            needs="step"
            label={capitalised(choice)}
            hint={`Make one sweep to ${choice} the policy`}
            onClick={() => session.act(choice)}
          />
        ))}
      {!plans(view) && !drives && !recorded.value && (
        <Button
          icon="dice"
          needs="restart"
          label="New seed"
          hint="Start again with other luck"
          onClick={() => session.startAgain(1)}
        />
      )}
      {!recorded.value && (
        <Button
          icon="fork"
          needs="fork"
          label="Fork"
          hint="Make a copy of this moment, to change and compare"
          disabled={!controls.includes("fork")}
          onClick={session.fork}
        />
      )}
    </fieldset>
  );
}

export function Transport({ tools }: { tools: Tools }) {
  const { session } = tools;
  const [branch, view] = [session.branch, tools.quiz.view.value];
  const isSteered = branch?.run.value.controls.includes("pause");
  if (!branch && shared.value?.kind === "class") return null;
  if (!branch || !view) {
    return (
      <footer class="transport">
        <div class="buttons">
          {branch && isSteered && (
            <Button
              icon="restart"
              label="Restart"
              hint="Start again"
              onClick={() => session.start(branch.request)}
            />
          )}
        </div>
        <p class="position" />
        {isSteered && <Speed session={session} />}
      </footer>
    );
  }
  return (
    <footer class="transport">
      {branch.run.value.controls.includes("seek") && <Timeline session={session} view={view} />}
      {isSteered && <Buttons tools={tools} branch={branch} view={view} />}
      <p class="position">
        <span>
          {view.scene.unit}{" "}
          <b data-episode>{whole(view.scene.is_handed ? view.latest.episode : episodeOf(view))}</b>
        </span>
        {!view.scene.is_handed && (
          <span>
            <i> · </i>step <b data-step>{whole(view.step)}</b>
          </span>
        )}
      </p>
      {isSteered && <Speed session={session} />}
    </footer>
  );
}
