import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import type { Catalog } from "../api/generated";
import { shared } from "../api/token";
import { Charts } from "../charts/Charts";
import { curvesUpTo } from "../charts/episodes";
import { EditorCard } from "../editor/EditorCard";
import { offers } from "../embed/options";
import { Equation } from "../equation/Equation";
import { whole } from "../format";
import { Inspector } from "../inspector/Inspector";
import { useInspection } from "../inspector/useInspection";
import { SimulatedCard } from "../network/SimulatedCard";
import type { Branch } from "../state/branch";
import { isCramped, presents } from "../state/display";
import { settingsOf, settingValue, valueText, worldId } from "../state/request";
import type { Tools } from "../state/tools";
import { isPast, isRacing, type View } from "../state/view";
import type { Fan } from "../world/marks";
import { Modes, WorldCard } from "../world/WorldCard";

interface SideProps {
  tools: Tools;
  branch: Branch;
  view: View;
  /** The run beside it. */
  other: Branch | null;
  fan?: Fan;
}

/** The settings in which a run differs from the one beside it. */
function differences(catalog: Catalog, branch: Branch, other: Branch): string[] {
  const [mine, theirs] = [branch.settings.value, other.settings.value];
  const isAlike = worldId(mine) !== null && worldId(mine) === worldId(theirs);
  const isDrawnAnew = !isAlike && JSON.stringify(mine.env) !== JSON.stringify(theirs.env);
  const told = settingsOf(catalog, isAlike ? mine : { ...mine, env: {} }).flatMap(
    ({ name, label, symbol }) => {
      const [here, there] = [mine, theirs].map((spec) =>
        valueText(settingValue(catalog, spec, name)),
      );
      return here === there
        ? []
        : [here?.startsWith("[") ? `own ${label}` : `${symbol || label} = ${here}`];
    },
  );
  return [...(isDrawnAnew ? ["another world"] : []), ...told].slice(0, 3);
}

function Side({ tools, branch, view: own, other, fan }: SideProps) {
  const beside = other?.view.value ?? undefined;
  const view = useMemo(() => ({ ...own, beside: beside && [beside] }), [own, beside]);
  const { picture } = view.scene;
  const isInHand = branch === tools.session.branch;
  const catalog = tools.session.catalog.value as Catalog;
  const title = other && (
    <h2 class="branch" data-in-hand={isInHand}>
      {branch.name}
      {!isInHand && (
        <small>
          {[`step ${whole(view.step)}`, ...differences(catalog, branch, other)].join(" · ")}
        </small>
      )}
    </h2>
  );
  return picture.kind === "simulated" ? (
    <SimulatedCard
      key={JSON.stringify(picture)}
      {...{ view, picture, title }}
      layer={tools.layer}
      isFed={branch.origin.isFed}
      isLesson={tools.isLesson}
    >
      {isInHand && <Modes {...{ tools, branch, view }} />}
    </SimulatedCard>
  ) : (
    <WorldCard {...{ tools, branch, view, title, isInHand, fan }} />
  );
}

function Shown({ tools, branch, view }: { tools: Tools; branch: Branch; view: View }) {
  const twin = tools.session.family.twin.value;
  const twinView = twin?.view.value;
  const { picture, states, grid, choices } = view.scene;
  const inspection = useInspection(view, tools.pinned.value);
  const mode = tools.mode.value;
  const canSeek = offers("timeline") && branch.run.value.controls.includes("seek");
  const isLost = (mode === "edit" && !grid) || (mode === "drive" && !choices.length);
  useLayoutEffect(() => tools.enter(states), [picture.kind, states.length]);
  useEffect(() => void (isLost && tools.toggle(mode)), [isLost]);

  const isPaired = Boolean(twin && twinView);
  const shows = {
    world: offers("world"),
    equation: (offers("equation") && !view.scene.is_handed) || mode === "edit",
    curves: offers("curves") || Boolean(inspection),
  };
  const isWide =
    picture.kind === "grid" && Number(picture.rows[0]?.length) > 2 * picture.rows.length;
  const beside = shows.world && twin && twinView && (
    <Side tools={tools} branch={twin} view={twinView} other={branch} />
  );
  const charted = (each: View) =>
    tools.hidesFuture && isPast(each)
      ? { ...each, curves: curvesUpTo(each.curves, each.latest.episode) }
      : each;
  const isParentBeside = twin === branch.origin.parent;
  return (
    <main
      class="panels"
      data-shows={Object.entries(shows)
        .flatMap(([name, isOn]) => (isOn ? name : []))
        .join(" ")}
      data-is-racing={isRacing(view)}
      data-wide={isWide}
      data-paired={isPaired && shows.world}
      data-code={tools.showsCode.value && mode !== "edit"}
    >
      {isParentBeside && beside}
      {shows.world && (
        <Side
          {...{ tools, branch, view }}
          other={isPaired ? twin : null}
          fan={
            tools.aspect.value === "Over time" && offers("aspects") ? inspection?.fan : undefined
          }
        />
      )}
      {!isParentBeside && beside}
      {mode === "edit" ? (
        <EditorCard tools={tools} />
      ) : (
        shows.equation && <Equation view={view} tools={tools} />
      )}
      {inspection ? (
        <Inspector view={view} inspection={inspection} tools={tools} />
      ) : (
        shows.curves &&
        tools.home === null && (
          <Charts
            view={charted(view)}
            hidesFuture={tools.hidesFuture}
            run={branch.run.value}
            names={twin && twinView ? [branch.name, twin.name] : null}
            beside={twinView ? charted(twinView).curves : null}
            only={tools.charts}
            isBrief={isPaired || mode === "edit" || presents.value || isCramped.value}
            isCrowded={
              !isPaired && mode !== "edit" && !branch.origin.isFed && shared.value?.kind !== "class"
            }
            onSeek={(episode) => canSeek && tools.session.seek(episode ? { episode } : { step: 0 })}
          />
        )
      )}
    </main>
  );
}

export function Panels({ tools }: { tools: Tools }) {
  const [branch, view] = [tools.session.branch, tools.quiz.view.value];
  return branch && view ? <Shown {...{ tools, branch, view }} /> : <main class="panels" />;
}
