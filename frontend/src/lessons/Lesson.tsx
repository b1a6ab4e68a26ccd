import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import type { Course, LessonInfo } from "../api/generated";
import { applyOptions } from "../embed/options";
import { releasing } from "../leaving";
import { presents } from "../state/display";
import { StepAct } from "./act";
import { anchorTo, goTo, INDEX, neighbour, type Place } from "./place";
import { type Beat, beatsOf, Step } from "./Step";

interface Props {
  course: Course;
  lesson: LessonInfo;
  place: Place;
}

/** A clicker that goes back comes to the last beat of the step before. */
let cameBack = false;

export const stepPath = ({ lesson, step }: Place) =>
  `lessons/${encodeURIComponent(lesson ?? "")}/${step}`;

function Heading({ course, lesson, place }: Props) {
  const playlist = course.playlists.find(({ id }) => id === place.playlist);
  const at = playlist?.lessons.indexOf(lesson.id) ?? -1;
  return (
    <nav class="crumbs" aria-label="Steps">
      <span>
        {lesson.title}
        {playlist && at >= 0 && (
          <small title={playlist.title}>
            {" "}
            · {at + 1} of {playlist.lessons.length}
          </small>
        )}
      </span>
      {lesson.steps.map(({ title }, index) => (
        <a
          key={index}
          {...anchorTo({ ...place, step: index + 1 })}
          title={title}
          aria-current={index + 1 === place.step ? "step" : undefined}
        >
          {index + 1}
        </a>
      ))}
    </nav>
  );
}

function Ways({ course, place }: Props) {
  const [back, next] = [neighbour(course, place, -1), neighbour(course, place, 1)];
  const other = course.lessons.find(({ id }) => id === next?.lesson && id !== place.lesson);
  return (
    <nav class="ways" aria-label="Previous and next">
      {back && (
        <a class="button" rel="prev" {...anchorTo(back)}>
          Previous
        </a>
      )}
      <a class="button primary" rel="next" {...anchorTo(next ?? INDEX)}>
        <span>{next ? `Next${other ? `: ${other.title}` : ""}` : "Finish"}</span>
      </a>
    </nav>
  );
}

/** It is made anew for each step. */
export function Lesson(props: Props) {
  const { course, lesson, place } = props;
  const step = lesson.steps[place.step - 1] as LessonInfo["steps"][number];
  const beat = useSignal<Beat>((cameBack && presents.value && beatsOf(step).at(-1)) || "text");
  const act = useMemo(() => step.view && new StepAct(stepPath(place), step.view), []);
  useLayoutEffect(() => {
    cameBack = false;
    document.title = `${step.title} · ${lesson.title} · tdlab`;
    const options = applyOptions(act?.view.options ?? {}, act?.panels ?? [], []);
    if (!act) return;
    act.start(options);
    return releasing(() => act.release());
  }, []);
  // While the class reads the text, the run must not go on without it.
  const isHidden = presents.value && beat.value === "text";
  useEffect(() => (isHidden ? act?.sleep() : act?.wake()), [isHidden, act?.isWaiting.value]);
  const leave = (way: 1 | -1) => {
    const next = neighbour(course, place, way);
    cameBack = way < 0 && next !== null;
    if (next) goTo(next);
  };
  return (
    <Step {...{ step, act, beat }} heading={<Heading {...props} />} onLeave={leave}>
      <Ways {...props} />
    </Step>
  );
}
