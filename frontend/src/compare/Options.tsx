import type { ComponentChildren } from "preact";
import { capitalised } from "../format";
import { TextInput } from "../lab/fields";
import { parseValue, valueText } from "../state/request";
import type { Comparison } from "./comparison";
import { type Look, NO_ZOOM, RETURNS, SPLIT } from "./draft";

const SPLIT_PARTS = /^(squared_|variance)/;

/** How the results are looked at. None of this runs anything again, but for the split. */
export function Options({ comparison }: { comparison: Comparison }) {
  const [look, shown] = [comparison.look.value, comparison.shown.value];
  const offered = (shown?.curves ?? shown?.results)?.offered ?? {};
  const isStudy = look.tab === "Study";
  const canSplit = !isStudy && "error" in offered && comparison.draft.value;
  const series = {
    ...(!(look.series in offered) && {
      [look.series]: capitalised(look.series.replaceAll("_", " ")),
    }),
    ...Object.fromEntries(Object.entries(offered).filter(([name]) => !SPLIT_PARTS.test(name))),
    ...(((!isStudy && "greedy_return" in offered) || look.series === RETURNS) && {
      [RETURNS]: "Behaviour and greedy returns",
    }),
    ...((canSplit || look.series === SPLIT) && { [SPLIT]: "Bias² and variance" }),
  };
  const isSplit = look.series === SPLIT;
  // A recording holds each series as it was looked at.
  const { canChange } = comparison;
  const choice = (name: keyof Look, label: string, choices: Record<string, string>) => (
    <select
      aria-label={label}
      value={String(look[name])}
      onChange={({ currentTarget }) => comparison.view({ [name]: currentTarget.value })}
    >
      {Object.entries(choices).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
  const toggle = (name: "log" | "heat" | "sums", text: string) => (
    <button
      type="button"
      aria-pressed={look[name]}
      onClick={() => comparison.view({ [name]: !look[name] })}
    >
      {text}
    </button>
  );
  const number = (
    name: "smooth" | "from" | "to",
    label: ComponentChildren,
    blank: number | null,
  ) => (
    <label for={`look-${name}`}>
      {label}
      <TextInput
        id={`look-${name}`}
        text={valueText(look[name])}
        onChange={(text) => {
          const value = parseValue(text.replace(/(?<=\d),(?=\d{3}\b)/g, "")) ?? blank;
          if (value === null || typeof value === "number") comparison.view({ [name]: value });
          else comparison.trouble.value = `${name}: “${text}” is not a number.`;
        }}
      />
    </label>
  );
  const isZoomed = Object.keys(NO_ZOOM).some((name) => look[name as keyof Look] !== null);
  return (
    <div class="options">
      {choice("series", "Series", series)}
      {isStudy &&
        choice("span", "Score", { all: "over all episodes", final: "over the last tenth" })}
      {canChange &&
        !isStudy &&
        !isSplit &&
        choice("by", "Time", { episode: "by episode", step: "by step" })}
      {canChange && !isSplit && choice("centre", "Centre", { mean: "mean", median: "median" })}
      {canChange &&
        !isStudy &&
        !isSplit &&
        choice("band", "Band", { interval: "95% interval", quartiles: "middle half" })}
      {toggle("log", "Log")}
      {!isStudy && shown?.info && toggle("sums", "Σα")}
      {isStudy && shown?.info?.axes.length === 2 && toggle("heat", "Heat map")}
      {canChange && !isStudy && number("smooth", "smooth", 1)}
      {!isStudy && (
        <span class="zoom">
          {number("from", "from", null)}
          {number("to", "to", null)}
        </span>
      )}
      {isZoomed && (
        <button type="button" onClick={() => comparison.view(NO_ZOOM)}>
          Zoom out
        </button>
      )}
    </div>
  );
}
