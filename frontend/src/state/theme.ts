import { effect, signal } from "@preact/signals";
import { storage } from "../storage";

const stored = () => storage("localStorage");

export const dark = signal(stored()?.getItem("theme") === "dark");

effect(() => {
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
});

/** Counts arrivals of fonts, after which text has to be measured and painted again. */
export const fontsLoaded = signal(0);
document.fonts.addEventListener("loadingdone", () => fontsLoaded.value++);

export function toggleTheme() {
  dark.value = !dark.value;
  stored()?.setItem("theme", dark.value ? "dark" : "light");
}

/** A colour of the present theme, for canvases, which cannot use CSS variables. */
export const ink = (name: string) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
