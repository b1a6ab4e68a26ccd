import { Compare } from "../compare/Compare";
import { Lab } from "../lab/Lab";
import { FigureAct, type RunAct } from "./acts";
import type { Reader } from "./reader";

export function Embed({ reader }: { reader: Reader }) {
  const [subject, trouble] = [reader.subject.value, reader.trouble.value];
  if (!subject) {
    return (
      <p
        class={`notice alone ${trouble ? "trouble" : "waiting"}`}
        role={trouble ? "alert" : "status"}
      >
        {trouble ?? "Loading"}
      </p>
    );
  }
  const { act, title, page } = subject;
  if (page) return page;
  return act instanceof FigureAct ? (
    <Compare comparison={act.comparison} title={title} />
  ) : (
    <Lab tools={(act as RunAct).tools} title={title} />
  );
}
