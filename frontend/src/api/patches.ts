/**
 * An object holds patches for those keys or indices, and a list's new `length`. A list holds the
 * one value that takes the old one's place. What a patch leaves alone stays the same object.
 */
export function patched<Value>(old: Value, patch: unknown): Value {
  if (Array.isArray(patch)) return patch[0];
  if (typeof patch !== "object" || patch === null) return patch as Value;
  const next = (Array.isArray(old) ? [...old] : { ...old }) as Record<string, unknown>;
  for (const [key, inner] of Object.entries(patch)) next[key] = patched(next[key], inner);
  return next as Value;
}
