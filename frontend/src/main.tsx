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
import "./styles/runs.css";
import { render } from "preact";
import { Lab } from "./lab/Lab";
import { RunList } from "./runs/RunList";
import { pagePath } from "./state/address";
import { Session } from "./state/session";
import { Tools } from "./state/tools";

function page() {
  if (pagePath() === "runs") return <RunList />;
  const session = new Session();
  session.followAddress();
  addEventListener("popstate", () => session.followAddress());
  addEventListener("pagehide", () => session.family.release());
  return <Lab tools={new Tools(session)} />;
}

render(page(), document.getElementById("app") as HTMLElement);
