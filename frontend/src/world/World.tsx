import type { Truth } from "../api/generated";
import type { View } from "../state/view";
import type { Size } from "../useSize";
import { BanditView } from "./BanditView";
import type { WorldProps } from "./BoardView";
import { ChainView } from "./ChainView";
import { GraphView } from "./GraphView";
import { GridView } from "./GridView";
import { hasActionValues } from "./layers";
import { StarView } from "./StarView";
import { TablesView } from "./TablesView";
import { TaxiView } from "./TaxiView";

/** On a phone the card has no height of its own, so the world asks for the height that suits it. */
export function phoneHeight(view: View, isPair: boolean, isBare: boolean): string {
  const { picture } = view.scene;
  if (isPair && picture.kind !== "grid") return "620px";
  if (picture.kind === "taxi")
    return `calc(100cqw + ${isBare ? 0 : hasActionValues(view) ? 250 : 90}px)`;
  if (picture.kind !== "grid") return picture.kind === "graph" ? "400px" : "340px";
  const aspect = picture.rows.length / (picture.rows[0]?.length ?? 1);
  if (isPair) return `calc(${2 * aspect} * (100cqw - 22px) + 110px)`;
  const bars = !isBare && hasActionValues(view) && aspect < 0.72 ? 150 : 0;
  return `calc(${Math.min(aspect, 1.4)} * (100cqw - 22px) + ${(picture.wind.length ? 44 : 22) + bars}px)`;
}

/** One layer of a finite world, in the picture that the world asks for. */
export function World(props: WorldProps & { truth: Truth; room: Size }) {
  const { picture } = props.view.scene;
  switch (picture.kind) {
    case "grid":
      return <GridView {...props} picture={picture} />;
    case "taxi":
      return <TaxiView {...props} picture={picture} />;
    case "chain":
      return <ChainView {...props} picture={picture} />;
    case "graph":
      return <GraphView {...props} picture={picture} />;
    case "star":
      return <StarView {...props} />;
    case "bandit":
      return <BanditView {...props} picture={picture} />;
    case "tables":
      return <TablesView {...props} picture={picture} />;
    case "simulated":
      return null;
  }
}
