/** An exported course: its lessons are in the page, and its recordings in scripts beside it. */

import type { Settings } from "../api/client";
import type { Course, LessonInfo } from "../api/generated";
import { type Link, linkTo } from "../api/link";
import { ThemeButton } from "../Header";
import { PresentButton } from "../lab/Caption";
import { followLessons, Lessons } from "../lessons/Lessons";
import { anchorTo, INDEX, isSite, place } from "../lessons/place";
import { ShareStep } from "../lessons/ShareStep";
import { valueText } from "../state/request";
import { inflated, replying } from "./recording";

interface Site {
  course: Course;
  lessons: LessonInfo[];
}

const arrived = new Map<string, string>();

/** A page that is opened from disk can load a script, but cannot fetch. */
function load(key: string) {
  const script = document.createElement("script");
  script.src = `recordings/${encodeURIComponent(key)}.js`;
  return new Promise<string | undefined>((resolve) => {
    script.onload = script.onerror = () => {
      script.remove();
      resolve(arrived.get(key));
      arrived.delete(key);
    };
    document.head.append(script);
  });
}

async function replyTo({ course, lessons }: Site, path: string, body: Settings) {
  const [kind, id = "", number] = (path.split("?")[0] as string).split("/");
  const lesson = lessons.find((each) => each.id === decodeURIComponent(id));
  if (kind === "course") return course;
  if (kind !== "lessons" || !number) return lesson;
  const settings = body.settings as Settings;
  const places = lesson?.steps[Number(number) - 1]?.view?.sliders.map(({ name, values }) =>
    values.map(valueText).indexOf(valueText(settings[name])),
  );
  const recording = await load([lesson?.id, number, ...(places ?? [])].join("."));
  return recording && { recording };
}

export async function openSite(contents: string) {
  const site: Site = JSON.parse(await inflated(contents));
  const missing = "This site does not hold that. If it should, copy its recordings folder too.";
  const link: Link = {
    request: replying((path, body) => replyTo(site, path, body), missing),
    follow: () => ({ subscribe() {}, close() {} }),
  };
  Object.assign(window, { tdlabRecording: (key: string, text: string) => arrived.set(key, text) });
  linkTo(link);
  isSite.value = true;
  followLessons();
}

const SiteHeader = (lesson: LessonInfo | null) => (
  <header class="header">
    <h1>tdlab</h1>
    <nav>
      <a {...anchorTo(INDEX)}>Lessons</a>
    </nav>
    {lesson?.steps[place.value.step - 1]?.view && <ShareStep lesson={lesson} place={place.value} />}
    {lesson && <PresentButton />}
    <ThemeButton />
  </header>
);

export const SitePage = () => <Lessons header={SiteHeader} />;
