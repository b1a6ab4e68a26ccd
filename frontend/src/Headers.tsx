/** What the Lab, Compare and the lessons have in their headers, where they are not embedded. */

import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Catalog, LessonInfo } from "./api/generated";
import { shared } from "./api/token";
import type { Comparison } from "./compare/comparison";
import { Header } from "./Header";
import { Branches } from "./lab/Branches";
import { PresentButton } from "./lab/Caption";
import { Files } from "./lab/Files";
import { RunStatus } from "./lab/Notice";
import { Save } from "./lab/Save";
import { place } from "./lessons/place";
import { ShareStep } from "./lessons/ShareStep";
import { runTitle, sweepTitle } from "./runs/title";
import { Share } from "./share/Share";
import { figureSharing, runSharing } from "./share/sharing";
import type { Tools } from "./state/tools";

export function LabHeader({ tools, children }: { tools: Tools; children?: ComponentChildren }) {
  const { session } = tools;
  const { branch } = session;
  return (
    <Header page="Lab">
      <Branches session={session} />
      {branch && (
        <>
          <RunStatus branch={branch} />
          <Files tools={tools} branch={branch} />
          {!shared.value && (
            <Save
              what="run"
              title={runTitle(session.catalog.value as Catalog, branch.run.value)}
              isKept={branch.run.value.kept}
              onSave={session.save}
            />
          )}
          <Share sharing={runSharing(tools, branch)} />
        </>
      )}
      {children}
      <PresentButton />
    </Header>
  );
}

export function CompareHeader({ comparison }: { comparison: Comparison }) {
  const [catalog, source] = [comparison.catalog.value, comparison.source.value];
  // A form that was refused has no sweep to save, even once its message is gone.
  const isRefused = useRef(false);
  isRefused.current =
    comparison.isBehind.value && (isRefused.current || Boolean(comparison.trouble.value));
  useEffect(() => {
    document.title = "Compare · tdlab";
  }, []);
  return (
    <Header page="Compare">
      {catalog && source && !isRefused.current && (
        <>
          {source.info && !shared.value && (
            <Save
              what="comparison"
              isKept={source.info.kept}
              title={sweepTitle(catalog, source.info)}
              onSave={comparison.save}
            />
          )}
          <Share sharing={figureSharing(comparison, source)} />
        </>
      )}
      <PresentButton />
    </Header>
  );
}

export const LessonHeader = (lesson: LessonInfo | null) => (
  <Header page="Lessons" isInside={place.value.lesson !== null}>
    {lesson?.steps[place.value.step - 1]?.view && !shared.value && (
      <ShareStep lesson={lesson} place={place.value} />
    )}
    {lesson && <PresentButton />}
  </Header>
);
