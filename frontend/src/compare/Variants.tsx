import type { Settings } from "../api/client";
import type { Setting } from "../api/generated";
import { Icon } from "../Icon";
import { Input, Slider } from "../lab/fields";
import { methodsOf, Picker } from "../lab/Picker";
import {
  isObject,
  type Request,
  settingsOf,
  settingValue,
  withSetting,
  worldOf,
} from "../state/request";
import { algorithmIn, isNetwork, type Variant } from "./draft";
import { variantColour } from "./figure";
import { type FormProps, givenIn, isFine, requestOf } from "./settings";

const MOST_VARIANTS = 8;
/** Enough for a band, and few enough for two cores. */
export const NETWORK_SEEDS = 5;
const OF_ALL = ["seeds", "episodes", "steps"];

const withoutNulls = (patch: Settings): Settings =>
  Object.fromEntries(
    Object.entries(patch).flatMap(([name, value]) => {
      const isNested = ["agent", "env", "options", "features"].includes(name) && isObject(value);
      return value == null ? [] : [[name, isNested ? withoutNulls(value) : value]];
    }),
  );

function VariantCard({ index, ...props }: FormProps & { index: number }) {
  const { comparison, catalog, draft } = props;
  const variant = draft.variants[index] as Variant;
  const info = comparison.source.value?.info;
  const spec = info?.specs[index] as Request | undefined;
  const request = requestOf(draft, variant, spec);
  const axes = comparison.look.value.tab === "Study" ? Object.keys(draft.axes ?? {}) : [];
  const settings = settingsOf(catalog, request).filter(
    ({ name }) => !OF_ALL.includes(name) && !axes.includes(name),
  );
  const own = settings.filter(({ name }) => givenIn(variant, name) !== undefined);
  const able = worldOf(catalog, request)?.algorithms;
  const methods = methodsOf(catalog.algorithms.filter(({ id }) => able?.includes(id) ?? true));
  const method = methods.findLast(
    ({ algorithm, variant: marks }) =>
      algorithm === request.agent.algorithm &&
      Object.keys(marks).every((name) => givenIn(variant, name) !== undefined),
  );
  const replace = (next: Variant) =>
    comparison.edit({ ...draft, variants: draft.variants.with(index, next) });
  const set = async ({ name }: Setting, value: unknown) => {
    const patch = { env: request.env, agent: {}, ...variant } as Request;
    // A name that it was given may no longer be true.
    const { env, name: _, ...rest } = withSetting(catalog, patch, name, value);
    replace(withoutNulls(env === request.env ? rest : { ...rest, env }));
    return true;
  };
  const choose = (chosen: string) => {
    const { algorithm = "", variant: marks } = methods.find(({ id }) => id === chosen) ?? {};
    const seeds = Math.min(NETWORK_SEEDS, Number(draft.base.seeds ?? 1));
    const base = isNetwork(catalog, algorithm) ? { ...draft.base, seeds } : draft.base;
    const variants = draft.variants.with(index, { agent: { algorithm, ...marks } });
    const isLeft = ([name]: [string, unknown]) =>
      variants.some((each) =>
        settingsOf(catalog, requestOf(draft, each, spec)).some((setting) => setting.name === name),
      );
    const left = Object.entries(draft.axes ?? {}).filter(isLeft);
    comparison.edit({
      ...draft,
      base,
      variants,
      ...(left.length > 0 && { axes: Object.fromEntries(left) }),
    });
  };
  const add = (name: string) => {
    const setting = settings.find((each) => each.name === name);
    if (setting)
      set(
        setting,
        (spec && settingValue(catalog, spec, name)) ?? setting.choices[0] ?? setting.minimum ?? 0,
      );
  };
  const title = info?.variants[index] ?? `variant ${index + 1}`;
  return (
    <fieldset
      class="variant"
      aria-label={`Variant ${index + 1}`}
      style={{ "--colour": variantColour(index) }}
    >
      <div class="row">
        <Picker
          label="Method"
          entries={methods}
          value={method?.id ?? algorithmIn(draft, variant)}
          onChange={choose}
        />
        <select
          class="adder"
          aria-label={`Give ${title} a setting of its own`}
          title="Give it a setting of its own"
          value=""
          onChange={({ currentTarget }) => {
            add(currentTarget.value);
            currentTarget.value = "";
          }}
        >
          <option value="">Set</option>
          {settings
            .filter((each) => !own.includes(each))
            .map(({ name, label, symbol }) => (
              <option key={name} value={name}>
                {label} {symbol}
              </option>
            ))}
        </select>
        <button
          type="button"
          class="square"
          aria-label={`Remove ${title}`}
          disabled={draft.variants.length === 1}
          onClick={() =>
            comparison.edit(
              { ...draft, variants: draft.variants.toSpliced(index, 1) },
              { case: null },
            )
          }
        >
          <Icon name="close" />
        </button>
      </div>
      {own.map((setting) => {
        const value = givenIn(variant, setting.name);
        const bound = { setting, value, onChange: (to: unknown) => set(setting, to) };
        const [low = 0, high = 0] = setting.slider ?? [];
        const fine = isFine(setting, spec);
        const slides =
          setting.slider && typeof value === "number" && (fine || value >= low) && value <= high;
        return (
          <div key={setting.name} class="row own">
            {slides ? (
              <Slider isEager isFine={fine} {...bound} />
            ) : (
              <label for={`${index}-${setting.name}`}>
                {setting.label} {setting.symbol}
                <Input {...bound} id={`${index}-${setting.name}`} />
              </label>
            )}
            <button
              type="button"
              class="square"
              aria-label={`Share ${setting.label} again`}
              onClick={() => set(setting, null)}
            >
              <Icon name="close" />
            </button>
          </div>
        );
      })}
    </fieldset>
  );
}

export function Variants(props: FormProps) {
  const { comparison, draft } = props;
  const { name: _, ...copy } = draft.variants.at(-1) ?? {};
  return (
    <>
      {draft.variants.map((_, index) => (
        <VariantCard key={index} index={index} {...props} />
      ))}
      <button
        type="button"
        disabled={draft.variants.length >= MOST_VARIANTS}
        onClick={() => comparison.edit({ ...draft, variants: [...draft.variants, copy] })}
      >
        Add a variant
      </button>
    </>
  );
}
