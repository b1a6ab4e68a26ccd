import type { AlgorithmInfo, Setting, WorldInfo } from "../api/generated";
import { OWN_WORLD } from "../runs/title";
import {
  type Request,
  settingsOf,
  settingValue,
  withAlgorithm,
  withSetting,
  withWorld,
  worldId,
} from "../state/request";
import type { Session } from "../state/session";
import { Field, Slider } from "./fields";

interface PickerProps {
  label: string;
  entries: (WorldInfo | AlgorithmInfo)[];
  value: string | null;
  onChange(id: string): void;
}

const Picker = ({ label, entries, value, onChange }: PickerProps) => (
  <select
    aria-label={label}
    title={entries.find(({ id }) => id === value)?.summary}
    value={value ?? ""}
    onChange={({ currentTarget }) => onChange(currentTarget.value)}
  >
    {value === null && (
      <option value="" disabled>
        {OWN_WORLD}
      </option>
    )}
    {[...new Set(entries.map(({ group }) => group))].map((group) => (
      <optgroup key={group} label={group}>
        {entries
          .filter((entry) => entry.group === group)
          .map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
      </optgroup>
    ))}
  </select>
);

export function SettingsBar({ session }: { session: Session }) {
  const [catalog, request] = [session.catalog.value, session.request];
  const spec = session.follower.run.value?.spec as Request | undefined;
  if (!catalog || !request || !spec) return <div class="settings" />;
  const settings = settingsOf(catalog, request);
  const bind = (setting: Setting) => ({
    setting,
    value: settingValue(catalog, spec, setting.name),
    onChange: (value: unknown) => session.start(withSetting(catalog, request, setting.name, value)),
  });
  return (
    <section class="settings" aria-label="Settings">
      <Picker
        label="World"
        entries={catalog.worlds}
        value={worldId(request)}
        onChange={(id) => session.start(withWorld(request, id))}
      />
      <Picker
        label="Method"
        entries={catalog.algorithms}
        value={request.agent.algorithm}
        onChange={(id) => session.start(withAlgorithm(catalog, request, id))}
      />
      {settings
        .filter(({ slider }) => slider)
        .map((setting) => (
          <Slider key={setting.name} {...bind(setting)} />
        ))}
      <button type="button" class="more" popovertarget="more-settings">
        More<span class="roomy"> settings</span>
      </button>
      <div id="more-settings" popover="auto">
        {settings.map((setting) => (
          <Field key={setting.name} {...bind(setting)} />
        ))}
        <p class="muted">
          A change restarts the run; an empty field takes its default. Schedules look like{" "}
          <code>1/n</code>, <code>1/n^0.7</code>, <code>10/(9+n)</code> or{" "}
          <code>1 to 0.1 over 500 episodes</code>.
        </p>
      </div>
    </section>
  );
}
