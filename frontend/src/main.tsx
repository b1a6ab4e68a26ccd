import { tell } from "./api/client";
import { reloadWhenRestored } from "./leaving";
import "./styles";
import { render } from "preact";
import { call, patiently, type Trouble } from "./api/client";
import type { Identity } from "./api/generated";
import {
  adoptToken,
  fragment,
  keepOwnersToken,
  newKey,
  shared,
  tryAnotherToken,
} from "./api/token";
import { Audience } from "./classroom/audience";
import { ClassButton } from "./classroom/ClassButton";
import { Following } from "./classroom/Following";
import { Lectern } from "./classroom/lectern";
import { Compare } from "./compare/Compare";
import { Comparison } from "./compare/comparison";
import { Embed } from "./embed/Embed";
import { Host } from "./embed/host";
import { Reader } from "./embed/reader";
import { findShared } from "./embed/shared";
import { CompareHeader, LabHeader, LessonHeader } from "./Headers";
import { Lab } from "./lab/Lab";
import { followLessons, Lessons } from "./lessons/Lessons";
import { RunList } from "./runs/RunList";
import { SignIn } from "./SignIn";
import { pagePath } from "./state/address";
import { isEmbedded } from "./state/display";
import { Session } from "./state/session";
import { Tools } from "./state/tools";

interface Page {
  followAddress(): void;
  release(): void;
}

function follow<Shown extends Page>(page: Shown): Shown {
  page.followAddress();
  addEventListener("popstate", () => page.followAddress());
  addEventListener("pagehide", () => page.release());
  reloadWhenRestored();
  return page;
}

const show = (page: preact.ComponentChild) =>
  render(page, document.getElementById("app") as HTMLElement);

function embed() {
  isEmbedded.value = true;
  const reader: Reader = new Reader(new Host(), newKey(), (key) =>
    findShared(key, tell(reader.trouble)),
  );
  return <Embed reader={reader} />;
}

function lab(opensClass: boolean) {
  const tools = new Tools(follow(new Session(true)));
  // A phone that is locked may have its tab closed without another word.
  addEventListener("visibilitychange", () => tools.session.entry.memorise());
  const lectern = shared.value ? null : new Lectern(tools, opensClass);
  return (
    <Lab tools={tools}>
      <LabHeader tools={tools}>{lectern && <ClassButton lectern={lectern} />}</LabHeader>
    </Lab>
  );
}

async function identify(): Promise<Identity> {
  const waiting = (message: string | null) =>
    show(
      message && (
        <p class="notice alone trouble" role="alert">
          {message}
        </p>
      ),
    );
  return patiently(() => call<Identity>("GET", "me"), waiting).catch((error: Trouble) => {
    if (error.status === 401 && tryAnotherToken()) return identify();
    throw error;
  });
}

async function page() {
  if (pagePath() === "embed") return embed();
  const opensClass = fragment().has("class");
  adoptToken();
  // A link to the page that is open changes only the fragment.
  addEventListener("hashchange", () => /\b(token|share)=/.test(location.hash) && location.reload());
  try {
    shared.value = (await identify()).shared;
    if (!shared.value) keepOwnersToken();
  } catch (error) {
    return <SignIn trouble={error as Trouble} />;
  }
  if (pagePath() === "class") return <Following audience={new Audience()} />;
  if (/^lessons\b/.test(pagePath())) {
    followLessons();
    return <Lessons header={LessonHeader} />;
  }
  if (pagePath() === "runs") return <RunList />;
  if (!/^(compare|sweeps\/)/.test(pagePath())) return lab(opensClass);
  const comparison = follow(new Comparison(true));
  return (
    <Compare comparison={comparison}>
      <CompareHeader comparison={comparison} />
    </Compare>
  );
}

page().then(show);
