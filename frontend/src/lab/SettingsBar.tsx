import { useRef } from "preact/hooks";
import type { Catalog, Setting } from "../api/generated";
import { offers, offersSetting } from "../embed/options";
import type { Branch } from "../state/branch";
import {
  settingsOf,
  settingValue,
  withAlgorithm,
  withWorld,
  worldId,
  worldOf,
} from "../state/request";
import type { Tools } from "../state/tools";
import { Field, Labelled, Slider, Switch } from "./fields";
import { Refusal } from "./Notice";
import { methodsOf, Picker } from "./Picker";

/** Those in view, and any that the author of an embed has named. */
export function slidersOf(
  catalog: Catalog,
  branch: Branch,
  inView = branch.scene.value?.method.in_view ?? [],
) {
  const settings = settingsOf(catalog, branch.settings.value);
  return [...new Set([...inView, ...settings.map(({ name }) => name)])].flatMap((name) =>
    settings.filter((each) => each.name === name && offersSetting(name, inView.includes(name))),
  );
}

export function SettingsBar({ tools, branch }: { tools: Tools; branch: Branch }) {
  const { session } = tools;
  // Drawing again puts back a menu whose choice was refused.
  void session.trouble.value;
  const catalog = session.catalog.value as Catalog;
  const spec = branch.settings.value;
  // While a new run loads, the bar keeps its shape.
  const inView = useRef<string[]>([]);
  const method = branch.scene.value?.method;
  inView.current = method?.in_view ?? inView.current;
  const settings = settingsOf(catalog, spec);
  const world = worldOf(catalog, spec);
  const methods = methodsOf(
    catalog.algorithms.filter(({ id }) => world?.algorithms.includes(id) ?? true),
  );
  const bind = (setting: Setting) => ({
    setting,
    isFine: setting.name === "alpha" && Boolean(branch.scene.value?.features),
    value: settingValue(catalog, spec, setting.name),
    onChange: (value: unknown) => session.set(setting, value),
  });
  const features = settings.find(({ name }) => name === "features");
  const kind = String(settingValue(catalog, spec, "features") ?? "table");
  return (
    <section class="settings" aria-label="Settings">
      {offers("worlds") && (
        <Picker
          label="World"
          entries={catalog.worlds}
          value={worldId(spec)}
          onChange={(id) => {
            tools.editor.forget();
            session.startAfresh(withWorld(catalog, branch.request, id));
          }}
        />
      )}
      {offers("methods") && (
        <Picker
          label="Method"
          entries={methods}
          value={methods.find(({ title }) => title === method?.title)?.id ?? spec.agent.algorithm}
          onChange={(chosen) => {
            const { algorithm = "", variant } = methods.find(({ id }) => id === chosen) ?? {};
            session.startAfresh(withAlgorithm(catalog, branch.request, algorithm, variant));
          }}
        />
      )}
      {features && offers("methods") && (
        <Picker
          label="Features"
          entries={catalog.features.filter(
            ({ id }) => features.choices.includes(id) || id === kind,
          )}
          value={kind}
          onChange={bind(features).onChange}
        />
      )}
      {slidersOf(catalog, branch, inView.current).map((setting) => {
        const Control = setting.slider ? Slider : setting.kind === "switch" ? Switch : Labelled;
        return <Control key={setting.name} {...bind(setting)} />;
      })}
      {offers("more") && (
        <button type="button" class="more" aria-label="More settings" popovertarget="more-settings">
          More<span class="roomy"> settings</span>
        </button>
      )}
      <div id="more-settings" popover="auto">
        <Refusal trouble={session.trouble} />
        {settings.map((setting) => (
          <Field key={setting.name} {...bind(setting)} />
        ))}
        <p class="muted">
          A change holds from the step on show; an empty field takes its default. Schedules look
          like <code>1/n</code>, <code>1/n^0.7</code>, <code>10/(9+n)</code> or{" "}
          <code>1 to 0.1 over 5000 steps</code>.
        </p>
      </div>
    </section>
  );
}
