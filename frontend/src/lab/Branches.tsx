import type { Session } from "../state/session";

/** The run and its forks, any of which can be taken in hand. */
export function Branches({ session }: { session: Session }) {
  const { branches, current, isPaired } = session.family;
  if (branches.value.length < 2) return null;
  return (
    <div class="branches">
      <select
        aria-label="Run in hand"
        value={current.value ? branches.value.indexOf(current.value) : 0}
        onChange={({ currentTarget }) => {
          const chosen = branches.value[Number(currentTarget.value)];
          if (chosen) session.take(chosen);
        }}
      >
        {branches.value.map(({ origin, name }, index) => (
          <option key={origin.name} value={index}>
            {name}
          </option>
        ))}
      </select>
      <label class="switch">
        <input
          type="checkbox"
          checked={isPaired.value}
          onChange={({ currentTarget }) => session.family.pair(currentTarget.checked)}
        />
        side by side
      </label>
    </div>
  );
}
