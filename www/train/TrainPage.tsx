import { useComputed } from "@preact/signals";
import type { Address } from "../page/address.ts";
import { Header } from "../page/Header.tsx";
import { Refusal } from "../page/Refusal.tsx";
import { download } from "../ui/download.ts";
import { Later } from "../ui/Later.tsx";
import { useStillStart } from "../ui/motion.ts";
import { Region } from "../ui/restrictions.tsx";
import { DataPanel } from "./DataPanel.tsx";
import { Help } from "./Help.tsx";
import { Lessons } from "./Lessons.tsx";
import { RecipePanel } from "./RecipePanel.tsx";
import { Scores } from "./Scores.tsx";
import { Stage } from "./Stage.tsx";
import type { Session } from "./session.ts";
import { Timeline } from "./Timeline.tsx";

export function TrainPage({ session, address }: { session: Session; address: Address }) {
  useStillStart(session, session.player.playing);
  const isRunning = useComputed(() => session.running.value !== undefined).value;
  const problem = session.problem.value;
  const save = async () =>
    download(new Blob([await session.weights()], { type: "application/json" }), "mixwell-weights.json");
  return (
    <>
      <Header
        page="Train"
        link={isRunning ? () => address.update() : undefined}
        exports={
          <button type="button" popovertarget="exports" onClick={save}>
            Weights <small>JSON</small>
          </button>
        }
        help={<Help />}
      />
      {problem?.source === "link" && <Refusal message={problem.message} />}
      {isRunning && (
        <main class="workbench">
          <section class="stage" aria-label="Plot">
            <Stage session={session} />
            <Region name="transport">
              <Timeline session={session} />
            </Region>
            <Region name="findings">
              <Lessons session={session} />
            </Region>
          </section>
          <Region name="settings">
            <div class="settings">
              <Later frames={1}>
                <Region name="data">
                  <DataPanel session={session} />
                </Region>
                <Region name="recipe">
                  <RecipePanel session={session} />
                </Region>
              </Later>
            </div>
          </Region>
          <Region name="readings">
            <div class="readings">
              <Later frames={2}>
                <Scores session={session} />
              </Later>
            </div>
          </Region>
        </main>
      )}
    </>
  );
}
