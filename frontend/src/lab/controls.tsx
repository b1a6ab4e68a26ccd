/** The parts that the transports of the Lab and of Compare share. */

import { offers } from "../embed/options";
import { compact } from "../format";
import { Icon, type IconName } from "../Icon";
import type { Session } from "../state/session";

const SPEEDS = [1, 2, 5, 10, 30, 100, 300, 1e3, 1e4, 1e5, 1e6, null];
export function Speed({ session }: { session: Pick<Session, "speed" | "setSpeed"> }) {
  const speed = session.speed.value;
  if (!offers("speed")) return null;
  const text = speed ? `${compact(speed)}/s` : "flat out";
  return (
    <label class="slider speed">
      <span>speed</span>
      <input
        type="range"
        max={SPEEDS.length - 1}
        value={SPEEDS.findIndex((notch) => notch === null || (speed !== null && notch >= speed))}
        aria-valuetext={speed ? `${speed} steps a second` : text}
        onInput={({ currentTarget }) =>
          session.setSpeed(SPEEDS[currentTarget.valueAsNumber] ?? null)
        }
      />
      <b>{text}</b>
    </label>
  );
}

interface ButtonProps {
  icon?: IconName;
  label: string;
  hint: string;
  primary?: boolean;
  /** Its label changes, but its width must not. */
  steady?: boolean;
  /** What an embed must offer for it to show. */
  needs?: Parameters<typeof offers>[0];
  disabled?: boolean;
  onClick(): void;
}

export const Button = ({ icon, label, hint, primary, steady, needs, ...rest }: ButtonProps) =>
  needs && !offers(needs) ? null : (
    <button
      type="button"
      class={`${primary ? "primary" : ""} ${steady ? "steady" : ""}`}
      title={hint}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {icon ? <span class="label">{label}</span> : label}
    </button>
  );
