import type { ComponentChildren } from "preact";
import { isEmbedded, presents } from "../state/display";
import type { Tools } from "../state/tools";
import { RunCaption } from "./Caption";
import { useClicker } from "./clicker";
import { Notice } from "./Notice";
import { Panels } from "./Panels";
import { SettingsBar } from "./SettingsBar";
import { togglePlay, useShortcuts } from "./shortcuts";
import { Transport } from "./Transport";

interface Props {
  tools: Tools;
  title?: string | null;
  /** Its header. */
  children?: ComponentChildren;
}

export function Lab({ tools, title, children }: Props) {
  const { session } = tools;
  const { branch } = session;
  useShortcuts(tools);
  useClicker({
    forwards: () => tools.quiz.step(),
    back: session.back,
    toggle: () => togglePlay(session),
  });
  const isSteered = branch?.run.value.controls.includes("pause") ?? true;
  const hasCaption = presents.value || isEmbedded.value || !isSteered;
  return (
    <div class="lab">
      {children}
      {hasCaption && branch ? (
        <RunCaption tools={tools} branch={branch} title={title} />
      ) : branch ? (
        <SettingsBar tools={tools} branch={branch} />
      ) : (
        <div class="settings" />
      )}
      <Panels tools={tools} />
      <Transport tools={tools} />
      <Notice session={session} />
    </div>
  );
}
