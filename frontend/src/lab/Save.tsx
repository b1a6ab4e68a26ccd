import { useRef } from "preact/hooks";
import type { Catalog, RunInfo } from "../api/generated";
import { runTitle } from "../runs/title";
import type { Session } from "../state/session";

export function Save({ session, run }: { session: Session; run: RunInfo }) {
  const popover = useRef<HTMLFormElement>(null);
  const title = runTitle(session.catalog.value as Catalog, run);
  const submit = (event: Event) => {
    event.preventDefault();
    const form = popover.current as HTMLFormElement;
    session.save(String(new FormData(form).get("name")));
    form.hidePopover();
  };
  return (
    <>
      <button type="button" popovertarget="save">
        {run.kept ? "Rename" : "Save"}
      </button>
      <form id="save" key={run.id} popover="auto" ref={popover} onSubmit={submit}>
        <label>
          Name
          <input name="name" required maxLength={200} defaultValue={title} />
        </label>
        <p class="muted">A named run is stored, and listed under Runs.</p>
        <button type="submit" class="primary">
          Save run
        </button>
      </form>
    </>
  );
}
