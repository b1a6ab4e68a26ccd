import { signal } from "@preact/signals";

/** Null unless the page is an exported file, which has only what was recorded. */
export const recorded = signal<{ note: string; hasRuns: boolean } | null>(null);
