/** The world, what all variants share, and what a study varies. */

import type { Catalog, Setting } from "../api/generated";
import { offers } from "../embed/options";
import { Field, Input, Slider, TextInput } from "../lab/fields";
import { Refusal } from "../lab/Notice";
import { Picker } from "../lab/Picker";
import {
  agentValue,
  featuresOf,
  optionsOf,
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
import type { Comparison } from "./comparison";
import {
  algorithmIn,
  axisText,
  axisValues,
  type Draft,
  isNetwork,
  NO_ZOOM,
  USUAL_LOOK,
  type Variant,
} from "./draft";
import { EXAMPLES } from "./examples";
import { NETWORK_SEEDS, Variants } from "./Variants";

export interface FormProps {
  comparison: Comparison;
  catalog: Catalog;
  draft: Draft;
}

/** A variant as a request, as far as the page can tell. Its last spec knows the default features. */
export const requestOf = (draft: Draft, variant: Variant, spec?: Request) =>
  ({
    env: draft.base.env ?? variant.env ?? "",
    agent: {
      algorithm: algorithmIn(draft, variant),
      features:
        variant.agent?.features ?? draft.base.agent?.features ?? featuresOf(spec?.agent).kind,
    },
  }) as Request;

/** What a patch, or the base, says of a setting. Undefined if nothing. */
export const givenIn = (patch: Variant, name: string) =>
  agentValue(patch.agent, name) ??
  patch[name] ??
  (patch.env ? optionsOf(patch as Request)[name] : undefined) ??
  undefined;

const specsOf = ({ source }: Comparison) => (source.value?.info?.specs ?? []) as Request[];

/** Whether a slider for this must reach the small step sizes of features. */
export const isFine = ({ name }: Setting, spec?: Request) =>
  name === "alpha" && (featuresOf(spec?.agent).kind ?? "table") !== "table";

/** The settings that any variant has, each once. */
function settingsIn({ comparison, catalog, draft }: FormProps): Setting[] {
  const specs = specsOf(comparison);
  const all = draft.variants.flatMap((variant, at) =>
    settingsOf(catalog, requestOf(draft, variant, specs[at])),
  );
  return all.filter(({ name }, at) => all.findIndex((other) => other.name === name) === at);
}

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

function Axes(props: FormProps) {
  const { comparison, draft } = props;
  const axes = Object.entries(draft.axes ?? {});
  const settings = settingsIn(props).filter(
    ({ kind, name }) => kind !== "other" && name !== "seeds",
  );
  const set = (entries: [string, unknown[]][]) =>
    comparison.edit({ ...draft, axes: Object.fromEntries(entries) }, { ...NO_ZOOM, case: null });
  const row = (index: number, label: string) => {
    const [name, values] = axes[index] ?? ["", []];
    const choose = (chosen: string) => {
      const setting = settings.find((each) => each.name === chosen);
      set(
        setting
          ? axes.toSpliced(index, 1, [chosen, firstValues(comparison, setting)])
          : axes.slice(0, index),
      );
    };
    return (
      <div class="axis">
        <label>
          {label}
          <select value={name} onChange={({ currentTarget }) => choose(currentTarget.value)}>
            <option value="" disabled={index === 0}>
              nothing
            </option>
            {name && !settings.some((each) => each.name === name) && (
              <option disabled>{name}</option>
            )}
            {settings.map((each) => (
              <option
                key={each.name}
                value={each.name}
                disabled={each.name !== name && each.name in (draft.axes ?? {})}
              >
                {each.label} {each.symbol}
              </option>
            ))}
          </select>
        </label>
        {name && (
          <TextInput
            id={`axis-${index}`}
            label={`Values of ${name}`}
            text={axisText(values)}
            onChange={(text) => set(axes.with(index, [name, axisValues(text)]))}
          />
        )}
      </div>
    );
  };
  return (
    <fieldset aria-label="Axes">
      {row(0, "Vary")}
      {axes.length > 0 && row(1, "and")}
      {axes.length > 2 && row(2, "and")}
      <small>
        Write <code>1, 2, 4</code> or <code>0.1 to 1 in 10</code>.
      </small>
    </fieldset>
  );
}

/** A few values to begin a study with: the slider's range, or else some about the present one. */
export function firstValues(
  comparison: Comparison,
  { name, slider, kind, choices }: Setting,
): unknown[] {
  if (kind === "switch") return [false, true];
  if (choices.length) return choices;
  // Far above these, an episode is a long random walk.
  if (name === "epsilon") return [0.01, 0.03, 0.1, 0.2, 0.3];
  const spec = comparison.source.value?.info?.specs[0] as Request | undefined;
  const present =
    Number.parseFloat(
      String(spec && settingValue(comparison.catalog.value as Catalog, spec, name)),
    ) || 0;
  const [, high = 0] = slider ?? [];
  if (kind === "integer" && slider) return [1, 2, 4, 8, 16, 32].filter((value) => value <= high);
  if (slider && high <= 2 && (present === 0 || present >= 0.02))
    return axisValues(`${high / 10} to ${high} in 10`);
  const scaled = [0.25, 0.5, 1, 2, 4].map((factor) => factor * (present || 0.1));
  return [
    ...new Set(
      scaled.map((value) => (kind === "integer" ? Math.ceil(value) : Number(value.toPrecision(6)))),
    ),
  ];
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
