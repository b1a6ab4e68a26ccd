/** Where in the course the page is. A server gives each step a path, and a site a fragment. */

import { signal } from "@preact/signals";
import type { Course } from "../api/generated";
import { pagePath, queryOf } from "../state/address";

export interface Place {
  /** Null is the index. */
  lesson: string | null;
  /** Counted from 1. */
  step: number;
  playlist: string | null;
}

export const INDEX: Place = { lesson: null, step: 1, playlist: null };
export const place = signal(INDEX);
/** Whether the page is an exported site, which has no server. */
export const isSite = signal(false);

/** `text` is what follows `lessons/`, or the site's `#`. */
export function placeIn(text: string): Place {
  const [path = "", query] = text.split("?");
  // This decodes the name, and unlike decodeURIComponent takes one that was cut short.
  const [lesson, step] = String(new URLSearchParams(`path=${path}`).get("path")).split("/");
  const playlist = new URLSearchParams(query).get("playlist");
  return { lesson: lesson || null, step: Number(step || 1), playlist };
}

export function hrefOf({ lesson, step, playlist }: Place): string {
  const query = playlist ? `?${queryOf({ playlist })}` : "";
  const path = lesson ? `${encodeURIComponent(lesson)}/${step}${query}` : "";
  return isSite.value ? `#${path}` : `lessons${path && "/"}${path}`;
}

export function followAddress() {
  const text = pagePath().replace(/^lessons\/?/, "") + location.search;
  place.value = placeIn(isSite.value ? location.hash.slice(1) : text);
}

/** The page stays, or Present mode would lose the full screen. */
export function goTo(next: Place) {
  history.pushState(null, "", hrefOf(next));
  place.value = next;
  scrollTo(0, 0);
}

/** The attributes of a link. */
export const anchorTo = (next: Place) => ({
  href: hrefOf(next),
  onClick(event: MouseEvent) {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    goTo(next);
  },
});

/** The step before or after, across the lessons of the playlist. Null past either end. */
export function neighbour(course: Course, from: Place, way: 1 | -1): Place | null {
  const length = (id: string | null) =>
    course.lessons.find((each) => each.id === id)?.steps.length ?? 0;
  const step = from.step + way;
  if (step >= 1 && step <= length(from.lesson)) return { ...from, step };
  const listed = course.playlists.find(({ id }) => id === from.playlist)?.lessons;
  const order = listed?.includes(from.lesson ?? "") ? listed : inTopicOrder(course);
  const lesson = order[order.indexOf(from.lesson ?? "") + way];
  return lesson ? { ...from, lesson, step: way > 0 ? 1 : length(lesson) } : null;
}

export const topicsOf = ({ lessons }: Course) =>
  [...new Set(lessons.map(({ topic }) => topic))].map((topic) => ({
    topic,
    cards: lessons.filter((card) => card.topic === topic),
  }));

export const inTopicOrder = (course: Course) =>
  topicsOf(course).flatMap(({ cards }) => cards.map(({ id }) => id));
