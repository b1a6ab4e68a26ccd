import { useComputed } from "@preact/signals";
import { useRef } from "preact/hooks";
import { apiUrl } from "../api/client";
import { runTitle } from "../runs/title";
import type { Session } from "../state/session";

export function Save({ session }: { session: Session }) {
  const popover = useRef<HTMLFormElement>(null);
  const [run, catalog] = [session.follower.run.value, session.catalog.value];
  const hasNetwork = useComputed(() => Boolean(session.follower.view.value?.network)).value;
  if (!run || !catalog) return null;
  const submit = (event: Event) => {
    event.preventDefault();
    const form = popover.current as HTMLFormElement;
    session.save(String(new FormData(form).get("name")));
    form.hidePopover();
  };
  return (
    <>
      <a class="button roomy" href={apiUrl(`runs/${run.id}/episodes.csv`).href} download>
        CSV
      </a>
      {hasNetwork && (
        <a class="button roomy" href={apiUrl(`runs/${run.id}/weights.safetensors`).href} download>
          Weights
        </a>
      )}
      <button type="button" popovertarget="save">
        {run.kept ? "Rename" : "Save"}
      </button>
      <form id="save" key={run.id} popover="auto" ref={popover} onSubmit={submit}>
        <label>
          Name
          <input name="name" required maxLength={200} defaultValue={runTitle(catalog, run)} />
        </label>
        <p class="muted">A named run is stored, and listed under Runs.</p>
        <button type="submit" class="primary">
          Save run
        </button>
      </form>
    </>
  );
}
