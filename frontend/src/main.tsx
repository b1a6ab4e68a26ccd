import "@fontsource-variable/inter/wght.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/lab.css";
import "./styles/charts.css";
import "./styles/world.css";
import "./styles/pictures.css";
import "./styles/network.css";
import "./styles/runs.css";
import { render } from "preact";
import { Lab } from "./lab/Lab";
import { RunList } from "./runs/RunList";
import { pagePath } from "./state/address";
import { Session } from "./state/session";

function page() {
  if (pagePath() === "runs") return <RunList />;
  const session = new Session();
  session.followAddress();
  addEventListener("popstate", () => session.followAddress());
  addEventListener("pagehide", () => session.discard());
  return <Lab session={session} />;
}

render(page(), document.getElementById("app") as HTMLElement);
