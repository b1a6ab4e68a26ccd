/** The index, or the step that the address names. */

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { call, patiently, type Trouble } from "../api/client";
import type { Course, LessonInfo } from "../api/generated";
import { reloadWhenRestored } from "../leaving";
import { Index } from "./Index";
import { Lesson } from "./Lesson";
import { anchorTo, followAddress, INDEX, place } from "./place";

/** The reply from `path`, once it has come, and what is in its way. */
function useReply<Reply>(path: string | null): [Reply | null, string | null] {
  const [found, setFound] = useState<{ path: string; reply?: Reply; trouble?: string | null }>();
  useEffect(() => {
    if (!path) return;
    let isWanted = true;
    const note = (news: object) => isWanted && setFound({ path, ...news });
    patiently(
      () => call<Reply>("GET", path),
      (trouble) => note({ trouble }),
      () => isWanted,
    ).then(
      (reply) => note({ reply }),
      ({ message }: Trouble) => note({ trouble: message }),
    );
    return () => {
      isWanted = false;
    };
  }, [path]);
  return found?.path === path ? [found.reply ?? null, found.trouble ?? null] : [null, null];
}

export function followLessons() {
  followAddress();
  addEventListener("popstate", followAddress);
  reloadWhenRestored();
}

export function Lessons({ header }: { header(lesson: LessonInfo | null): ComponentChildren }) {
  const here = place.value;
  const [course, courseTrouble] = useReply<Course>(here.lesson ? "course" : "course?pictures=true");
  const [lesson, lessonTrouble] = useReply<LessonInfo>(
    here.lesson && `lessons/${encodeURIComponent(here.lesson)}`,
  );
  const isThere = Boolean(lesson?.steps[here.step - 1]);
  const trouble =
    courseTrouble ??
    lessonTrouble ??
    (lesson &&
      !isThere &&
      `“${lesson.title}” has steps 1 to ${lesson.steps.length}, and no other.`);
  return (
    <div class="lessons" data-is-index={!here.lesson}>
      {header(isThere ? lesson : null)}
      {course && !here.lesson && <Index course={course} />}
      {course && lesson && isThere && (
        <Lesson key={`${lesson.id} ${here.step}`} {...{ course, lesson }} place={here} />
      )}
      {trouble && (
        <p class="notice alone trouble" role="alert">
          {trouble} <a {...anchorTo(INDEX)}>All lessons</a>
        </p>
      )}
    </div>
  );
}
