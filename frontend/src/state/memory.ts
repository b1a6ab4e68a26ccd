/** Unsaved runs are remembered with their entry in the tab's history, so that Back finds them. */

import type { RunInfo } from "../api/generated";
import { shared } from "../api/token";
import { storage } from "../storage";
import { pagePath } from "./address";

export interface Remembered {
  branches: { run: RunInfo; name: string; parent: number; isOwn: boolean }[];
  current: number;
  /** Whether a student has left it, to follow the class. */
  isAside?: boolean;
}

type Entries = [key: string, Remembered][];

const MOST_ENTRIES = 8;
/** The header's links go back to what this tab last had there. */
export const RESUME = "#resume";

/** A guest can store nothing on the server, so its work outlasts the tab. */
const shelf = () => storage(shared.value ? "localStorage" : "sessionStorage");

const entries = (): Entries => JSON.parse(shelf()?.getItem("runs") ?? "[]");

export const CLASS_ENTRY = "class";
export const labEntries = () => entries().filter(([key]) => key !== CLASS_ENTRY);

export const newEntry = () => ({ key: `${Date.now()} ${Math.random()}` });

export function remember(key: string, family: Remembered | null, isLab = true) {
  const others = entries().filter(([each]) => each !== key);
  const kept = family ? [...others, [key, family]] : others;
  try {
    shelf()?.setItem("runs", JSON.stringify(kept.slice(-MOST_ENTRIES)));
    if (isLab) shelf()?.setItem("latest", key);
  } catch {
    // There is no room. The address still holds the settings and the world.
  }
}

export const recall = (wanted: string | null | undefined): Remembered | null =>
  entries().find(([key]) => key === wanted)?.[1] ?? null;

/** The key of the work that this address stands for. A guest's bare link resumes its latest. */
export function keyForAddress(): string | undefined {
  const isBare = !(location.search || location.hash || history.state?.key || pagePath());
  const resumes = location.hash === RESUME || (shared.value && isBare);
  return (resumes && shelf()?.getItem("latest")) || history.state?.key;
}

/** Each page's address holds its settings. */
export function noteAddress(page: string) {
  try {
    shelf()?.setItem(page, location.href);
  } catch {
    // There is no room.
  }
}

export function resumeAddress(page: string, bare: string) {
  if (location.hash !== RESUME) return;
  history.replaceState(history.state, "", shelf()?.getItem(page) ?? bare);
}
