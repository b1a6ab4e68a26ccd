import type { Catalog } from "../api/generated";
import { Header } from "../Header";
import { runTitle } from "../runs/title";
import type { Tools } from "../state/tools";
import { Branches } from "./Branches";
import { Files } from "./Files";
import { Notice, RunStatus } from "./Notice";
import { Panels } from "./Panels";
import { Save } from "./Save";
import { SettingsBar } from "./SettingsBar";
import { useShortcuts } from "./shortcuts";
import { Transport } from "./Transport";

export function Lab({ tools }: { tools: Tools }) {
  const { session } = tools;
  const { branch } = session;
  useShortcuts(tools);
  return (
    <div class="lab">
      <Header page="Lab">
        <Branches session={session} />
        {branch && (
          <>
            <RunStatus branch={branch} />
            <Files tools={tools} branch={branch} />
            <Save
              what="run"
              title={runTitle(session.catalog.value as Catalog, branch.run.value)}
              isKept={branch.run.value.kept}
              onSave={session.save}
            />
          </>
        )}
      </Header>
      {branch ? <SettingsBar tools={tools} branch={branch} /> : <div class="settings" />}
      <Panels tools={tools} />
      <Transport tools={tools} />
      <Notice session={session} />
    </div>
  );
}
