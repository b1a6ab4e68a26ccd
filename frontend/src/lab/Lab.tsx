import { Charts } from "../charts/Charts";
import { Equation } from "../equation/Equation";
import { Header } from "../Header";
import { SimulatedCard } from "../network/SimulatedCard";
import type { Session } from "../state/session";
import { WorldCard } from "../world/WorldCard";
import { Notice, RunStatus } from "./Notice";
import { Save } from "./Save";
import { SettingsBar } from "./SettingsBar";
import { Transport } from "./Transport";

function Panels({ session }: { session: Session }) {
  const { follower } = session;
  const [view, run] = [follower.view.value, follower.run.value];
  if (!view || !run) return <main class="panels" />;
  const { picture } = view.scene;
  return (
    <main class="panels">
      {picture.kind === "simulated" ? (
        <SimulatedCard key={JSON.stringify(picture)} view={view} picture={picture} run={run.id} />
      ) : (
        <WorldCard
          view={view}
          run={run.id}
          showTdErrors={(shown) => follower.showTdErrors(shown)}
        />
      )}
      <Equation view={view} />
      <Charts view={view} run={run} />
    </main>
  );
}

export const Lab = ({ session }: { session: Session }) => (
  <div class="lab">
    <Header page="Lab">
      <RunStatus session={session} />
      <Save session={session} />
    </Header>
    <SettingsBar session={session} />
    <Panels session={session} />
    <Transport session={session} />
    <Notice session={session} />
  </div>
);
