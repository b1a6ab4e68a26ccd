import { useEffect } from "preact/hooks";
import { offers } from "../embed/options";
import type { Session } from "../state/session";
import type { Tools } from "../state/tools";
import { episodeOf, isPlaying, plans } from "../state/view";

export function togglePlay(session: Session) {
  const status = session.branch?.view.value?.status;
  if (status === "paused") session.play();
  else if (isPlaying(status)) session.pause();
}

/** An arrow key takes the action of its direction, and a digit the action of that number. */
function choiceOf(choices: string[], key: string): string | undefined {
  const direction = key.replace("Arrow", "").toLowerCase();
  if (/^\d$/.test(key)) return choices[(Number(key) + 9) % 10];
  return key.startsWith("Arrow") && choices.includes(direction) ? direction : undefined;
}

/** What a key does, if anything. */
function effectOf(tools: Tools, event: KeyboardEvent): (() => unknown) | null {
  const { session, quiz, editor } = tools;
  const { key, shiftKey } = event;
  const [view, mode, target] = [quiz.view.value, tools.mode.value, event.target as Element];
  if (!view || event.altKey || target.matches("input, select, textarea")) return null;
  if (!session.branch?.run.value.controls.includes("pause")) return null;
  if (event.ctrlKey || event.metaKey) {
    const letter = mode === "edit" && key.toLowerCase();
    return letter === "y" || (letter === "z" && shiftKey)
      ? editor.redo
      : letter === "z"
        ? editor.undo
        : null;
  }
  if (key === " " && offers("play") && !target.matches("button, a"))
    return () => togglePlay(session);
  if (key === "Escape" && !document.querySelector(":popover-open")) {
    return () => (tools.pinned.value ? tools.pin(null) : tools.toggle("watch"));
  }
  if (mode === "drive" && !plans(view)) {
    const choice = choiceOf(view.scene.choices, key);
    return choice ? () => session.act(choice) : null;
  }
  if (!offers("step")) return null;
  if (key === "ArrowRight") return () => (shiftKey ? session.step("episode") : quiz.step());
  if (key !== "ArrowLeft") return null;
  return shiftKey ? () => session.backAnEpisode(episodeOf(view)) : session.back;
}

export function useShortcuts(tools: Tools) {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const effect = event.defaultPrevented ? null : effectOf(tools, event);
      if (effect) event.preventDefault();
      effect?.();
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
  }, [tools]);
}
