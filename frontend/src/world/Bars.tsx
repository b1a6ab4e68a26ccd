import { decimalsFor, fixed } from "../format";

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

/** One state's action values. */
export function Bars({ title, otherLabel, bars, low, high, origin }: Props) {
  const decimals = Math.min(3, decimalsFor(Math.max(-low, high)) + 1);
  const share = (value: number) => 100 * Math.max(0, Math.min(1, (value - low) / (high - low)));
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
        {bars.map(({ name, value, other, colour, class: role }) => {
          const [start, end] = [share(origin), share(value ?? origin)];
          const extent = { left: `${Math.min(start, end)}%`, width: `${Math.abs(end - start)}%` };
          return (
            <tr key={name} class={role}>
              <th scope="row">{name}</th>
              <td>
                <div class={value === null ? "track hatched" : "track"}>
                  <i style={{ ...extent, background: colour }} />
                  {other !== null && <u style={{ left: `${share(other)}%` }} />}
                </div>
              </td>
              <td>{text(value)}</td>
              {otherLabel && <td class="muted">{text(other)}</td>}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
