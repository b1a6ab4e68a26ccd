import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { attempt, send } from "../api/client";
import { apiUrl, isPlainlyLinked } from "../api/link";
import { download } from "../download";

export async function downloadFrom(path: string, given?: string) {
  const response = await send("GET", path);
  const name = response.headers.get("Content-Disposition")?.match(/filename="(.*)"/)?.[1];
  download(await response.blob(), given ?? name ?? "tdlab");
}

interface Props {
  path: string;
  trouble: Signal<string | null>;
  children: ComponentChildren;
}

/** A link cannot carry a token, so where there is one the page fetches the file itself. */
export const Download = ({ path, trouble, children }: Props) =>
  isPlainlyLinked() ? (
    <a class="button" href={apiUrl(path).href} download>
      {children}
    </a>
  ) : (
    <button type="button" onClick={() => attempt(trouble, () => downloadFrom(path))}>
      {children}
    </button>
  );
