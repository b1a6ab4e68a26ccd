import { useEffect } from "preact/hooks";
import { compact, whole } from "../format";
import { Icon } from "../Icon";
import { endsFrozen, type Request } from "../state/request";
import type { Session } from "../state/session";
import { isOver, isPlaying } from "../state/view";

const SPEEDS = [1, 2, 5, 10, 30, 100, 300, 1e3, 1e4, 1e5, 1e6, null];

function Speed({ session }: { session: Session }) {
  const speed = session.speed.value;
  const text = speed ? `${compact(speed)}/s` : "flat out";
  return (
    <label class="slider speed">
      <span>speed</span>
      <input
        type="range"
        max={SPEEDS.length - 1}
        value={SPEEDS.findIndex((notch) => notch === null || (speed !== null && notch >= speed))}
        aria-valuetext={speed ? `${speed} steps a second` : text}
        onInput={({ currentTarget }) =>
          session.setSpeed(SPEEDS[currentTarget.valueAsNumber] ?? null)
        }
      />
      <b>{text}</b>
    </label>
  );
}

function Position({ session: { follower } }: { session: Session }) {
  const [view, spec] = [follower.view.value, follower.run.value?.spec];
  if (!view || !spec) return <div class="position" />;
  const { episode, move } = view.latest;
  // The move on show belongs to the episode that it ended.
  const current = move?.terminated || move?.truncated ? episode : episode + 1;
  const done = spec.episodes ? episode / Number(spec.episodes) : view.step / Number(spec.steps);
  return (
    <div class="position">
      <progress value={done} aria-label="Share of the run that is done" />
      <span>
        episode <b data-episode>{whole(current)}</b> · step <b data-step>{whole(view.step)}</b>
      </span>
    </div>
  );
}

function togglePlay(session: Session) {
  const status = session.follower.view.value?.status;
  if (status === "paused") session.play();
  else if (isPlaying(status)) session.pause();
}

function useShortcuts(session: Session) {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const status = session.follower.view.value?.status;
      if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      const target = event.target as Element;
      if (isOver(status) || target.matches("input, select")) return;
      if (event.key === " " && !target.matches("button, a")) togglePlay(session);
      else if (event.key === "ArrowRight") session.step(event.shiftKey ? "episode" : "step");
      else return;
      event.preventDefault();
    };
    // A control that the mouse has used must not keep the keys: Space would press it again.
    const onClick = ({ pointerType, target }: PointerEvent) => {
      const used = (target as Element).closest<HTMLElement>(
        "button, .board, [type=range], [type=checkbox]",
      );
      if (pointerType === "mouse") used?.blur();
    };
    const listening = new AbortController();
    addEventListener("keydown", onKey, listening);
    addEventListener("click", onClick as EventListener, listening);
    return () => listening.abort();
  }, [session]);
}

interface ButtonProps {
  icon: Parameters<typeof Icon>[0]["name"];
  label: string;
  hint: string;
  primary?: boolean;
  disabled: boolean;
  onClick(): void;
}

const Button = ({ icon, label, hint, primary, ...rest }: ButtonProps) => (
  <button type="button" class={primary ? "primary" : ""} title={hint} {...rest}>
    <Icon name={icon} />
    {label}
  </button>
);

export function Transport({ session }: { session: Session }) {
  useShortcuts(session);
  const { follower } = session;
  // A command that cannot be sent would be lost without a word.
  const request = follower.connection.value === "lost" ? null : session.request.value;
  const status = follower.view.value?.status;
  const over = !request || isOver(status);
  const playing = isPlaying(status);
  const frozen = follower.run.value && endsFrozen(follower.run.value.spec as Request);
  const restart = (seedsOn: number) => {
    const spec = follower.run.value?.spec as Request;
    const seed = Number(spec.seed) + seedsOn * Number(spec.seeds);
    session.start({ ...(request as Request), seed: seed || null });
  };
  return (
    <footer class="transport">
      <div class="buttons">
        <Button
          icon="restart"
          label="Restart"
          hint="Watch the same run from its beginning"
          disabled={!request}
          onClick={() => restart(0)}
        />
        {status === "finished" ? (
          <Button
            primary
            icon="play"
            label={frozen ? "Longer" : "Go on"}
            hint={frozen ? "Start again, for twice as long" : "Make the run twice as long"}
            disabled={!request}
            onClick={session.lengthen}
          />
        ) : (
          <Button
            primary
            icon={playing ? "pause" : "play"}
            label={playing ? "Pause" : "Play"}
            hint="Space"
            disabled={over}
            onClick={() => togglePlay(session)}
          />
        )}
        <Button
          icon="step"
          label="Step"
          hint="Take one step (→)"
          disabled={over}
          onClick={() => session.step("step")}
        />
        <Button
          icon="episode"
          label="Episode"
          hint="Finish the episode (Shift + →)"
          disabled={over}
          onClick={() => session.step("episode")}
        />
        <Button
          icon="dice"
          label="New seed"
          hint="Start again with other luck"
          disabled={!request}
          onClick={() => restart(1)}
        />
      </div>
      <Position session={session} />
      <Speed session={session} />
    </footer>
  );
}
