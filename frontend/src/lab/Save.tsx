import { useRef } from "preact/hooks";

interface Props {
  what: "run" | "comparison";
  title: string;
  isKept: boolean;
  onSave(name: string): void;
}

export function Save({ what, title, isKept, onSave }: Props) {
  const popover = useRef<HTMLFormElement>(null);
  const name = useRef<HTMLInputElement>(null);
  const submit = (event: Event) => {
    event.preventDefault();
    onSave(name.current?.value ?? "");
    popover.current?.hidePopover();
  };
  const offerTitle = ({ newState }: ToggleEvent) => {
    if (newState !== "open" || !name.current) return;
    name.current.value = title;
    name.current.select();
  };
  return (
    <>
      <button type="button" popovertarget="save">
        {isKept ? "Rename" : "Save"}
      </button>
      <form id="save" popover="auto" ref={popover} onSubmit={submit} onBeforeToggle={offerTitle}>
        <label>
          Name
          <input ref={name} required autofocus maxLength={200} />
        </label>
        <p class="muted">A named {what} is stored, and listed under Runs.</p>
        <button type="submit" class="primary">
          Save {what}
        </button>
      </form>
    </>
  );
}
