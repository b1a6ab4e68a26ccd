import type { ComponentChildren } from "preact";
import { offers } from "../embed/options";
import { Caption } from "../lab/Caption";
import { useClicker } from "../lab/clicker";
import { sweepTitle } from "../runs/title";
import { presents } from "../state/display";
import type { Comparison } from "./comparison";
import { Form } from "./Form";
import { Stage } from "./Stage";

interface Props {
  comparison: Comparison;
  title?: string | null;
  /** Its header. */
  children?: ComponentChildren;
}

export function Compare({ comparison, title, children }: Props) {
  const { trouble, troupe } = comparison;
  const [catalog, draft, source] = [
    comparison.catalog.value,
    comparison.draft.value,
    comparison.source.value,
  ];
  useClicker({
    forwards: () => troupe.step("step"),
    back: troupe.back,
    toggle: () => (troupe.plays.value ? troupe.pause() : troupe.play()),
  });
  const described = catalog && source?.info && sweepTitle(catalog, source.info);
  return (
    <div class="lab compare">
      {children}
      {(presents.value || !children) && <Caption title={title ?? described ?? ""} />}
      <main>
        {catalog && draft && offers("settings") && !presents.value && (
          <Form comparison={comparison} catalog={catalog} draft={draft} />
        )}
        <Stage comparison={comparison} hasTable={!presents.value} />
      </main>
      {trouble.value && (
        <p class="notice trouble" role="alert">
          {trouble.value}
          {draft || source ? (
            <button
              type="button"
              onClick={() => {
                trouble.value = null;
              }}
            >
              OK
            </button>
          ) : (
            comparison.hasAddress && <a href="compare">Start afresh</a>
          )}
        </p>
      )}
    </div>
  );
}
