export function storage(kind: "localStorage" | "sessionStorage"): Storage | null {
  try {
    return window[kind];
  } catch {
    return null; // A browser that blocks storage throws at the mere mention of it.
  }
}
