/** The world, and what all variants share. */

import type { Setting } from "../api/generated";
import { offers } from "../embed/options";
import { Field, Input, Slider, TextInput } from "../lab/fields";
import { Refusal } from "../lab/Notice";
import { Picker } from "../lab/Picker";
import {
  featuresOf,
  parseValue,
  type Request,
  settingsOf,
  settingValue,
  valueText,
  withFeatures,
  withSetting,
  worldId,
  worldOf,
} from "../state/request";
import { Axes } from "./Axes";
import { algorithmIn, type Draft, isNetwork, NO_ZOOM, USUAL_LOOK } from "./draft";
import { EXAMPLES } from "./examples";
import { type FormProps, givenIn, isFine, requestOf, settingsIn, specsOf } from "./settings";
import { NETWORK_SEEDS, Variants } from "./Variants";

/** Another world starts from its defaults, with those of the methods that it takes. */
function inWorld({ catalog, draft }: FormProps, env: string): Draft {
  const world = worldOf(catalog, { env } as Request);
  const able = world?.algorithms ?? [];
  const kept = draft.variants
    .filter((variant) => able.includes(algorithmIn(draft, variant)))
    .map(({ env: _, ...variant }) => ({
      ...variant,
      agent: { ...variant.agent, algorithm: algorithmIn(draft, variant) },
    }))
    .filter(({ agent }) =>
      [undefined, ...(world?.features ?? [])].includes(featuresOf(agent).kind as string),
    );
  const algorithm = able[0] ?? "";
  const variants = kept.length ? kept : [{ agent: { algorithm } }];
  const isSlow =
    world?.is_slow || variants.some(({ agent }) => isNetwork(catalog, agent.algorithm));
  return {
    base: { env, agent: {}, seeds: isSlow ? NETWORK_SEEDS : 30 },
    variants,
    axes: draft.axes,
  };
}

export function Form(props: FormProps) {
  const { comparison, catalog, draft } = props;
  const isStudy = comparison.look.value.tab === "Study";
  const specs = specsOf(comparison);
  const base = { env: "", agent: {}, ...draft.base } as Request;
  const hasTables = draft.variants.some((each) => !isNetwork(catalog, algorithmIn(draft, each)));
  /** The variants that take a setting from the base. */
  const takers = (setting: Setting) =>
    draft.variants.flatMap((variant, at) => {
      const request = requestOf(draft, variant, specs[at]);
      const isApart =
        hasTables &&
        isNetwork(catalog, request.agent.algorithm) &&
        !catalog.settings.includes(setting);
      const has = settingsOf(catalog, request).some(({ name }) => name === setting.name);
      return has && !isApart && givenIn(variant, setting.name) === undefined ? [at] : [];
    });
  const shared = settingsIn(props).filter(
    (each) => takers(each).length && !(isStudy && each.name in (draft.axes ?? {})),
  );
  const bind = (setting: Setting) => {
    const defaults = new Set(
      takers(setting).flatMap((at) =>
        specs[at] ? [valueText(settingValue(catalog, specs[at], setting.name))] : [],
      ),
    );
    return {
      setting: { ...setting, live: true },
      isFine: specs.some((spec) => isFine(setting, spec)),
      value:
        givenIn(draft.base, setting.name) ??
        (defaults.size > 1 ? "each its own" : parseValue([...defaults][0] ?? "")),
      async onChange(value: unknown) {
        comparison.edit({
          ...draft,
          base:
            setting.name === "features"
              ? withFeatures(catalog, base, value)
              : withSetting(catalog, base, setting.name, value),
        });
        return true;
      },
    };
  };
  const unit = draft.base.steps || (!draft.base.episodes && specs[0]?.steps) ? "steps" : "episodes";
  return (
    <section class="card form" aria-label="What to compare">
      <select
        aria-label="Example"
        hidden={!(offers("worlds") && offers("methods"))}
        value=""
        onChange={({ currentTarget }) => {
          const [example, look] = EXAMPLES[currentTarget.value] ?? [];
          if (example) comparison.edit(example, { ...USUAL_LOOK, ...look });
          currentTarget.value = "";
        }}
      >
        <option value="">Start from a textbook figure</option>
        {Object.keys(EXAMPLES).map((title) => (
          <option key={title}>{title}</option>
        ))}
      </select>
      <fieldset aria-label="Shared by all variants">
        <div class="row" hidden={!(offers("worlds") || offers("more"))}>
          {offers("worlds") && (
            <Picker
              label="World"
              entries={catalog.worlds}
              value={worldId(base)}
              onChange={(env) => comparison.edit(inWorld(props, env), NO_ZOOM)}
            />
          )}
          <button type="button" popovertarget="more-settings" hidden={!offers("more")}>
            More
          </button>
        </div>
        {shared
          .filter(({ name }) => name === "features" && offers("methods"))
          .map((setting) => (
            <div key={setting.name} class="row">
              <label for="shared-features">
                {setting.label}
                <Input {...bind(setting)} id="shared-features" />
              </label>
            </div>
          ))}
        {shared
          .filter(({ in_view, slider }) => in_view && slider)
          .map((setting) => (
            <Slider key={setting.name} isEager {...bind(setting)} />
          ))}
        <div class="row">
          {shared
            .filter(({ name }) => name === unit || name === "seeds")
            .map((setting) => {
              const { value, onChange } = bind(setting);
              return (
                <label key={setting.name} for={`shared-${setting.name}`}>
                  {setting.label}
                  <TextInput
                    id={`shared-${setting.name}`}
                    text={valueText(value)}
                    onChange={(text) => onChange(parseValue(text))}
                  />
                </label>
              );
            })}
        </div>
      </fieldset>
      {isStudy && <Axes {...props} />}
      <Variants {...props} />
      <div id="more-settings" popover="auto">
        <Refusal trouble={comparison.trouble} />
        {shared.map((setting) => (
          <Field key={setting.name} {...bind(setting)} />
        ))}
      </div>
    </section>
  );
}
