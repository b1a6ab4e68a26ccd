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
  worldOf,
} from "../state/request";
import type { Session } from "../state/session";
import { Field, Slider, Switch } from "./fields";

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
    {!entries.some(({ id }) => id === value) && (
      <option value={value ?? ""} disabled>
        {value ?? OWN_WORLD}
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
  const [catalog, request] = [session.catalog.value, session.request.value];
  const spec = session.follower.run.value?.spec as Request | undefined;
  if (!catalog || !request || !spec) return <div class="settings" />;
  const settings = settingsOf(catalog, request);
  const world = worldOf(catalog, request);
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
        onChange={(id) => session.start(withWorld(catalog, request, id))}
      />
      <Picker
        label="Method"
        entries={catalog.algorithms.filter(({ id }) => world?.algorithms.includes(id) ?? true)}
        value={request.agent.algorithm}
        onChange={(id) => session.start(withAlgorithm(catalog, request, id))}
      />
      {settings
        .filter(({ in_view }) => in_view)
        .map((setting) => {
          const Control = setting.slider ? Slider : Switch;
          return <Control key={setting.name} {...bind(setting)} />;
        })}
      <button type="button" class="more" popovertarget="more-settings">
        More<span class="roomy"> settings</span>
      </button>
      <div id="more-settings" popover="auto">
        {session.trouble.value && (
          <p class="refusal" role="alert">
            {session.trouble.value}
          </p>
        )}
        {settings.map((setting) => (
          <Field key={setting.name} {...bind(setting)} />
        ))}
        <p class="muted">
          A change restarts the run; an empty field takes its default. Schedules look like{" "}
          <code>1/n</code>, <code>1/n^0.7</code>, <code>10/(9+n)</code> or{" "}
          <code>1 to 0.1 over 5000 steps</code>.
        </p>
      </div>
    </section>
  );
}
