import { useEffect } from "preact/hooks";
import type { Course, LessonCard, Playlist } from "../api/generated";
import { Prose } from "./Prose";
import { anchorTo, inTopicOrder, topicsOf } from "./place";

/** A lesson that brings no picture is known by its first equation. */
function Picture({ picture, equation, title }: LessonCard) {
  if (picture) return <img src={picture} alt="" />;
  if (!equation) return <b>{title}</b>;
  const math = Object.assign(document.createElement("div"), {
    className: "math",
    textContent: equation,
  });
  return <Prose html={math.outerHTML} />;
}

function Card({ card, number }: { card: LessonCard; number: number }) {
  return (
    <li class="card">
      <div class="picture" aria-hidden="true">
        <Picture {...card} />
      </div>
      <h3>
        <small>{number}</small>
        <a {...anchorTo({ lesson: card.id, step: 1, playlist: null })}>{card.title}</a>
      </h3>
      <Prose html={card.summary} />
    </li>
  );
}

function Lecture({ course, playlist }: { course: Course; playlist: Playlist }) {
  const start = (lesson: string) => anchorTo({ lesson, step: 1, playlist: playlist.id });
  return (
    <li class="card">
      <div class="heading">
        <div>
          <h3>{playlist.title}</h3>
          <p class="muted">{playlist.summary}</p>
        </div>
        <a class="button primary" title={playlist.title} {...start(playlist.lessons[0] ?? "")}>
          Start
        </a>
      </div>
      <ol>
        {playlist.lessons.map((id) => (
          <li key={id}>
            <a {...start(id)}>{course.lessons.find((card) => card.id === id)?.title}</a>
          </li>
        ))}
      </ol>
    </li>
  );
}

export function Index({ course }: { course: Course }) {
  const order = inTopicOrder(course);
  useEffect(() => {
    document.title = "Lessons · tdlab";
  }, []);
  return (
    <main class="course">
      {course.faults.length > 0 && (
        <div class="refusal" role="alert">
          <b>What has a fault was left out. Mend it, and reload this page.</b>
          {course.faults.map((fault) => (
            <p key={fault}>{fault}</p>
          ))}
        </div>
      )}
      {course.playlists.length > 0 && (
        <section>
          <h2>Lectures</h2>
          <ul class="lectures">
            {course.playlists.map((playlist) => (
              <Lecture key={playlist.id} course={course} playlist={playlist} />
            ))}
          </ul>
        </section>
      )}
      {topicsOf(course).map(({ topic, cards }) => (
        <section key={topic}>
          <h2>{topic}</h2>
          <ul class="cards">
            {cards.map((card) => (
              <Card key={card.id} card={card} number={order.indexOf(card.id) + 1} />
            ))}
          </ul>
        </section>
      ))}
      {!order.length && <p class="muted">This link is not for any lesson.</p>}
    </main>
  );
}
