/** One step in a frame. */

import { useSignal } from "@preact/signals";
import { call, Trouble } from "../api/client";
import type { LessonInfo, LessonStep } from "../api/generated";
import type { Subject } from "../embed/reader";
import { StepAct } from "./act";
import { stepPath } from "./Lesson";
import type { Place } from "./place";
import { type Beat, Step } from "./Step";

function Embedded({ lesson, step, act }: { lesson: string; step: LessonStep; act: StepAct }) {
  const beat = useSignal<Beat>("text");
  return (
    <div class="lessons">
      <Step {...{ step, act, beat }} heading={<p class="crumbs">{lesson}</p>} />
    </div>
  );
}

/** The options in `query` go before the step's own. */
export async function findStep(place: Place, query: Record<string, string>): Promise<Subject> {
  const lesson = await call<LessonInfo>("GET", `lessons/${encodeURIComponent(place.lesson ?? "")}`);
  const step = lesson.steps[place.step - 1];
  if (!step?.view) throw new Trouble(`“${lesson.title}” has no view at step ${place.step}.`, 0);
  const act = new StepAct(stepPath(place), step.view);
  return {
    act,
    title: step.title,
    query: { ...step.view.options, ...query },
    page: <Embedded lesson={lesson.title} {...{ step, act }} />,
  };
}
