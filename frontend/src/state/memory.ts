/** Unsaved runs are remembered with their entry in the tab's history, so that Back finds them. */

import type { RunInfo } from "../api/generated";
import { storage } from "./storage";

export interface Remembered {
  branches: { run: RunInfo; name: string; parent: number; isOwn: boolean }[];
  current: number;
}

type Entries = [key: string, Remembered][];

const MOST_ENTRIES = 8;
/** The header's link to the Lab goes back to what this tab last had there. */
export const RESUME = "#resume";

const entries = (): Entries => JSON.parse(storage("sessionStorage")?.getItem("runs") ?? "[]");

export const newEntry = () => ({ key: `${Date.now()} ${Math.random()}` });

export function remember(key: string, family: Remembered | null) {
  const others = entries().filter(([each]) => each !== key);
  const kept = family ? [...others, [key, family]] : others;
  try {
    storage("sessionStorage")?.setItem("runs", JSON.stringify(kept.slice(-MOST_ENTRIES)));
    storage("sessionStorage")?.setItem("latest", key);
  } catch {
    // There is no room. The address still holds the settings and the world.
  }
}

export function recall(): Remembered | null {
  const latest = location.hash === RESUME && storage("sessionStorage")?.getItem("latest");
  return entries().find(([key]) => key === (latest || history.state?.key))?.[1] ?? null;
}
