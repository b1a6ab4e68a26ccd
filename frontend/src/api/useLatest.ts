import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "./client";
import { sleep } from "./delays";

/**
 * The reply from `path`, with the path that it came from. It is fetched again when `version`
 * changes, one request at a time and `gap` milliseconds apart.
 */
export function useLatest<Reply>(path: string | null, version: unknown, gap: number) {
  const [latest, setLatest] = useState<{ path: string; reply: Reply } | null>(null);
  const wanted = useRef({ path, version, gap });
  const isFetching = useRef(false);
  useEffect(
    () => () => {
      wanted.current = { ...wanted.current, path: null };
    },
    [],
  );
  useEffect(() => {
    wanted.current = { path, version, gap };
    if (isFetching.current) return;
    isFetching.current = true;
    (async () => {
      for (let asked = null; asked !== wanted.current; await sleep(wanted.current.gap)) {
        asked = wanted.current;
        const from = asked.path;
        if (!from) break;
        await call<Reply>("GET", from).then(
          (reply) => setLatest({ path: from, reply }),
          () => {},
        );
      }
      isFetching.current = false;
    })();
  }, [path, version]);
  return latest;
}
