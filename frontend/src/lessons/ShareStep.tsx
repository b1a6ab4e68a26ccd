import { useSignal } from "@preact/signals";
import { useState } from "preact/hooks";
import type { LessonInfo } from "../api/generated";
import { Refusal } from "../lab/Notice";
import { Links, snippetOf } from "../share/Links";
import { Copyable } from "../share/parts";
import { ShareButton } from "../share/Share";
import { dark } from "../state/theme";
import { isSite, type Place } from "./place";

/** A link, and an iframe, for the step on show. */
export function ShareStep({ lesson, place }: { lesson: LessonInfo; place: Place }) {
  const trouble = useSignal<string | null>(null);
  const [hasText, setHasText] = useState(true);
  const title = `${lesson.title}: ${lesson.steps[place.step - 1]?.title}`.slice(0, 200);
  const options = { text: hasText ? null : false, theme: dark.value ? "dark" : null };
  const framed = new URL(location.href);
  framed.search = [
    "embed",
    ...Object.entries(options).flatMap(([name, to]) => (to === null ? [] : `${name}=${to}`)),
  ].join("&");
  return (
    <ShareButton label="Share">
      <Refusal trouble={trouble} />
      <label class="switch">
        <input type="checkbox" checked={hasText} onChange={() => setHasText(!hasText)} />
        With its text and its question
      </label>
      {isSite.value ? (
        <Copyable label="Embed" text={snippetOf(framed.href, title)} />
      ) : (
        <Links
          key={title}
          sharing={{ kind: "lesson", targets: [`${lesson.id}/${place.step}`], trouble }}
          title={title}
          options={options}
        />
      )}
    </ShareButton>
  );
}
