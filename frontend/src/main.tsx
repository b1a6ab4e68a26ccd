import "@fontsource-variable/inter/wght.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/lab.css";
import "./styles/transport.css";
import "./styles/equation.css";
import "./styles/charts.css";
import "./styles/world.css";
import "./styles/pictures.css";
import "./styles/diagrams.css";
import "./styles/editor.css";
import "./styles/network.css";
import "./styles/features.css";
import "./styles/runs.css";
import "./styles/compare.css";
import { render } from "preact";
import { Compare } from "./compare/Compare";
import { Comparison } from "./compare/comparison";
import { Lab } from "./lab/Lab";
import { RunList } from "./runs/RunList";
import { pagePath } from "./state/address";
import { Session } from "./state/session";
import { Tools } from "./state/tools";

interface Page {
  followAddress(): void;
  release(): void;
}

function follow<Shown extends Page>(page: Shown): Shown {
  page.followAddress();
  addEventListener("popstate", () => page.followAddress());
  addEventListener("pagehide", () => page.release());
  // A page that the browser kept has let go of its runs.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  return page;
}

function page() {
  if (pagePath() === "runs") return <RunList />;
  if (/^(compare|sweeps\/)/.test(pagePath()))
    return <Compare comparison={follow(new Comparison())} />;
  return <Lab tools={new Tools(follow(new Session()))} />;
}

render(page(), document.getElementById("app") as HTMLElement);
