import { decimalsFor, fixed } from "../format";
import { clamped } from "../numbers";

export interface Bar {
  name: string;
  value: number | null;
  /** Shown as a tick, to compare the value with. */
  other: number | null;
  colour: string;
  class?: string;
}

interface Props {
  title: string;
  /** What the ticks are. Without it there is no column for them. */
  otherLabel?: string;
  bars: Bar[];
  low: number;
  high: number;
  /** Where the bars grow from. */
  origin: number;
}

type TrackProps = Pick<Bar, "value" | "other" | "colour"> & Pick<Props, "low" | "high" | "origin">;

/** The cell of a table that holds a bar. */
export function Track({ value, other, colour, low, high, origin }: TrackProps) {
  const share = (at: number) => 100 * clamped((at - low) / (high - low || 1));
  const [start, end] = [share(origin), share(value ?? origin)];
  const extent = { left: `${Math.min(start, end)}%`, width: `${Math.abs(end - start)}%` };
  return (
    <td>
      <div class={value === null ? "track hatched" : "track"}>
        <i style={{ ...extent, background: colour }} />
        {other !== null && <u style={{ left: `${share(other)}%` }} />}
      </div>
    </td>
  );
}

/** One state's action values. */
export function Bars({ title, otherLabel, bars, low, high, origin }: Props) {
  const decimals = Math.min(3, decimalsFor(Math.max(-low, high)) + 1);
  const text = (value: number | null) => (value === null ? "–" : fixed(value, decimals));
  return (
    <table class="bars">
      <thead>
        <tr>
          <th colSpan={2}>{title}</th>
          <th>Q</th>
          {otherLabel && <th>{otherLabel}</th>}
        </tr>
      </thead>
      <tbody>
        {bars.map(({ name, value, other, colour, class: role }) => (
          <tr key={name} class={role}>
            <th scope="row">{name}</th>
            <Track {...{ value, other, colour, low, high, origin }} />
            <td>{text(value)}</td>
            {otherLabel && <td class="muted">{text(other)}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
