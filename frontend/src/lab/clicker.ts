import { useEffect } from "preact/hooks";
import { present, presents } from "../state/display";

export interface Clicked {
  forwards(): unknown;
  back(): unknown;
  toggle(): unknown;
}

// Besides the page keys, a clicker has one that blanks the screen and one that starts the show.
const KEYS: Record<string, keyof Clicked> = {
  PageDown: "forwards",
  PageUp: "back",
  ".": "toggle",
  b: "toggle",
  B: "toggle",
  F5: "toggle",
};

/** In Present mode, a clicker's keys drive the transport wherever the focus is. */
export function useClicker(clicked: Clicked) {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (!presents.value || event.ctrlKey || event.metaKey) return;
      if (event.key === "Escape") return present(false);
      const name = KEYS[event.key];
      if (!name) return;
      event.preventDefault();
      clicked[name]();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
