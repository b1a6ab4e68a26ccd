/** Downloads, and the ways in for a run or a world of one's own. */

import { useRef } from "preact/hooks";
import { attempt, call, Trouble } from "../api/client";
import type { Catalog, Grid } from "../api/generated";
import { shared } from "../api/token";
import { download } from "../download";
import { sizeOf } from "../editor/drawing";
import { Download } from "../share/Download";
import type { Branch } from "../state/branch";
import { type Request, trainsNetwork, withWorld } from "../state/request";
import type { Tools } from "../state/tools";
import { Earlier } from "./Earlier";
import { Refusal } from "./Notice";

const EXAMPLE = "...G\n.#.P\nS...";

/** A map of the present size becomes a stroke of the editor. Any other world starts a new run. */
async function openWorld({ session, editor, mode }: Tools, text: string) {
  const drawing = editor.drawing.value;
  const env = await call<{ grid?: Grid }>("POST", "worlds/read", { text, like: drawing?.grid });
  const sizes = [env.grid, drawing?.grid].map((grid) => JSON.stringify(grid && sizeOf(grid)));
  const request = session.branch?.request as Request;
  if (mode.value === "edit" && drawing && env.grid && sizes[0] === sizes[1]) {
    await editor.apply({ ...drawing, grid: env.grid });
  } else await session.startAfresh(withWorld(session.catalog.value as Catalog, request, env));
}

async function openFile(tools: Tools, file: File) {
  const bytes = await file.arrayBuffer();
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Trouble(`${file.name} is not UTF-8 text. Save it as text, CSV or JSON in UTF-8.`, 0);
  }
  const run = runIn(text);
  await (run ? tools.session.reopen(run) : openWorld(tools, text));
}

/** JSON that is broken goes the way of a world, where the server says what is wrong with it. */
function runIn(text: string): object | null {
  try {
    const content = JSON.parse(text);
    return "format" in content ? content : null;
  } catch {
    return null;
  }
}

function downloadWorld({ scene, settings }: Branch) {
  const env = scene.value?.grid ? { grid: scene.value.grid } : settings.value.env;
  const file = new Blob([JSON.stringify({ env }, null, 2)], { type: "application/json" });
  download(file, "world.json");
}

function WorldText({ tools }: { tools: Tools }) {
  const area = useRef<HTMLTextAreaElement>(null);
  const shown = useRef("");
  const { session } = tools;
  // What was typed is kept for as long as the world stays the same.
  const fill = ({ newState }: ToggleEvent) => {
    session.trouble.value = null;
    const rows = tools.editor.drawing.value?.grid.rows.join("\n") ?? EXAMPLE;
    if (newState !== "open" || rows === shown.current || !area.current) return;
    area.current.value = shown.current = rows;
  };
  const submit = async (event: Event) => {
    event.preventDefault();
    await attempt(session.trouble, () => openWorld(tools, area.current?.value ?? ""));
    if (session.trouble.value) return;
    for (const open of document.querySelectorAll<HTMLElement>(":popover-open"))
      open.togglePopover(false);
  };
  return (
    <form id="world-text" popover="auto" onBeforeToggle={fill} onSubmit={submit}>
      <label for="world-source">
        <b>A map, or a table of transitions</b>
      </label>
      <textarea id="world-source" ref={area} rows={9} spellcheck={false} wrap="off" />
      <Refusal trouble={session.trouble} />
      <p class="muted">
        Type it, or paste it from a spreadsheet. In a map, <code>.</code> is floor, <code>#</code> a
        wall, <code>S</code> a start, <code>G</code> and <code>P</code> terminals and <code>C</code>{" "}
        a cliff. A table has the heading <code>from, action, to, probability, reward</code>, and a
        row such as <code>end, terminal</code> for each terminal.
      </p>
      <button type="submit" class="primary">
        Use this world
      </button>
    </form>
  );
}

export function Files({ tools, branch }: { tools: Tools; branch: Branch }) {
  const menu = useRef<HTMLDivElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const { id } = branch.run.value;
  const isNetwork = trainsNetwork(branch.settings.value);
  const downloads = [
    ["run.json", "Run file", "reopens in any tdlab"],
    ["episodes.csv", "Episodes", "CSV"],
    ...(isNetwork ? [] : [["updates.csv", "Updates", "CSV"]]),
    ...(isNetwork || branch.scene.value?.features
      ? [["weights.safetensors", "Weights", "safetensors"]]
      : []),
  ];
  const open = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const file = currentTarget.files?.[0];
    menu.current?.hidePopover();
    if (file) attempt(tools.session.trouble, () => openFile(tools, file));
    currentTarget.value = "";
  };
  return (
    <>
      <button type="button" popovertarget="files">
        Files
      </button>
      <div id="files" popover="auto" ref={menu}>
        <h2>Download</h2>
        {downloads.map(([route, name, note]) => (
          <Download key={route} path={`runs/${id}/${route}`} trouble={tools.session.trouble}>
            {name} <small>{note}</small>
          </Download>
        ))}
        <button type="button" onClick={() => downloadWorld(branch)}>
          World <small>JSON</small>
        </button>
        <h2>Open</h2>
        <button type="button" onClick={() => chooser.current?.click()}>
          A run or a world from a file
        </button>
        <button type="button" popovertarget="world-text">
          A world that you type or paste
        </button>
        {shared.value?.kind === "homework" && (
          <Earlier session={tools.session} onPick={() => menu.current?.hidePopover()} />
        )}
        <input type="file" hidden ref={chooser} onChange={open} />
      </div>
      <WorldText tools={tools} />
    </>
  );
}
