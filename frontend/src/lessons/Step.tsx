/** One step: what it tells, what it asks, and what it shows. */

import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { LessonStep } from "../api/generated";
import { shared, token } from "../api/token";
import { addressOf as compareAddress, readLook } from "../compare/draft";
import { offers } from "../embed/options";
import { PresentButton } from "../lab/Caption";
import { useClicker } from "../lab/clicker";
import { addressOf } from "../state/address";
import { isEmbedded, presents } from "../state/display";
import type { Request } from "../state/request";
import type { StepAct } from "./act";
import { Prose } from "./Prose";
import { Showing } from "./Showing";

/** Present mode has room for one thing at a time, and a clicker goes through them in this order. */
export type Beat = "text" | "view" | "answer";

export const beatsOf = ({ view, answer }: LessonStep): Beat[] => [
  "text",
  ...(view ? (["view"] as const) : []),
  ...(answer ? (["answer"] as const) : []),
];

function LabLinks({ act }: { act: StepAct }) {
  const { request, lab_request, recording } = act.opened.value ?? {};
  if (!lab_request || (recording && !shared.value?.allows_heavy)) return null;
  // A frame's reader has no token in any other tab.
  const share = isEmbedded.value && `share=${token.value?.split(".")[0]}`;
  const link = (address: string, label: string) => (
    <a
      href={share ? `${address}${address.includes("#") ? "&" : "#"}${share}` : address}
      target={share ? "_blank" : undefined}
    >
      {label}
    </a>
  );
  return (
    <p class="onward">
      {link(addressOf(lab_request as Request), "Open in the Lab")}
      {act.view.kind === "compare" &&
        link(
          compareAddress("compare", { sweep: request }, readLook(act.view.options)),
          "Open in Compare",
        )}
    </p>
  );
}

interface Props {
  step: LessonStep;
  act: StepAct | null;
  beat: Signal<Beat>;
  /** What stands above its title. */
  heading: ComponentChildren;
  /** Called when a clicker goes past its first or last beat. */
  onLeave?(way: 1 | -1): void;
  /** The way on. */
  children?: ComponentChildren;
}

export function Step({ step, act, beat, heading, onLeave, children }: Props) {
  const { title, text, task, question, answer } = step;
  const turn = (way: 1 | -1) => {
    const next = beatsOf(step)[beatsOf(step).indexOf(beat.value) + way];
    if (next) beat.value = next;
    else onLeave?.(way);
  };
  useClicker({
    forwards: () => turn(1),
    back: () => turn(-1),
    toggle: () => act?.nudge(),
  });
  const isAnswered = beat.value === "answer";
  return (
    <div
      class="step"
      data-beat={beat.value}
      data-has-view={Boolean(act)}
      data-tells={offers("text")}
    >
      <div class="telling">
        <article>
          <div class="told">
            {heading}
            <h2>{title}</h2>
            <Prose html={text} />
          </div>
          {task && (
            <div class="task">
              <b>{task}</b>
              <Prose html={question ?? ""} />
            </div>
          )}
          {answer && (
            <details
              class="answer"
              open={isAnswered}
              onToggle={({ currentTarget }) => {
                if (currentTarget.open !== isAnswered) beat.value = isAnswered ? "view" : "answer";
                if (currentTarget.open) currentTarget.scrollIntoView({ block: "nearest" });
              }}
            >
              <summary>Answer</summary>
              <Prose html={answer} />
            </details>
          )}
        </article>
        <footer>
          {act && <LabLinks act={act} />}
          {children}
          {isEmbedded.value && !presents.value && <PresentButton />}
        </footer>
      </div>
      {act && <Showing act={act} />}
      {presents.value && (
        <nav class="clicks" aria-label="Slides">
          <button type="button" class="square" aria-label="Previous slide" onClick={() => turn(-1)}>
            ‹
          </button>
          <button type="button" class="square" aria-label="Next slide" onClick={() => turn(1)}>
            ›
          </button>
          <PresentButton />
        </nav>
      )}
    </div>
  );
}
