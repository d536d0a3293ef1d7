import { useComputed, useSignal } from "@preact/signals";
import { writeFile } from "../api/link.ts";
import type { Address } from "../page/address.ts";
import { Header } from "../page/Header.tsx";
import { Refusal } from "../page/Refusal.tsx";
import { isTooLargeForALink } from "../page/shelf.ts";
import { download } from "../ui/download.ts";
import { count } from "../ui/format.ts";
import { Later } from "../ui/Later.tsx";
import { useStillStart } from "../ui/motion.ts";
import { Region } from "../ui/restrictions.tsx";
import { FiguresTable } from "./FiguresTable.tsx";
import { GalleryButton } from "./gallery/GalleryButton.tsx";
import { Help } from "./Help.tsx";
import { Openers } from "./Openers.tsx";
import { RunPanel } from "./RunPanel.tsx";
import { SamplerPanel } from "./SamplerPanel.tsx";
import { type OpenDraws, Stage } from "./Stage.tsx";
import type { Session } from "./session.ts";
import { TargetPanel } from "./TargetPanel.tsx";
import { Traces } from "./Traces.tsx";

export function SamplePage({ session, address }: { session: Session; address: Address }) {
  useStillStart(session, session.player.playing);
  const isRunning = useComputed(() => session.running.value !== undefined).value;
  const hasDraft = useComputed(() => session.problems.value.text !== undefined).value;
  const refusal = useComputed(() => session.problems.value.link).value;
  const draws = useSignal<OpenDraws | undefined>(undefined);
  const isWide = useComputed(() => draws.value?.isShown || (session.view.value.tab ?? "Chains") !== "Chains").value;
  const data = useComputed(() => session.running.value?.experiment.data).value;
  const save = () =>
    download(
      new Blob([writeFile(session.work.peek()?.contents ?? {})], { type: "application/json" }),
      "mixwell-experiment.json",
    );
  const caveats = [
    hasDraft && "The text in the editor has an error, so the link holds the last good version.",
    data && "It holds the whole table, so anyone with the link can read that.",
  ];
  return (
    <>
      <Header
        page="Sample"
        caveat={caveats.filter(Boolean).join(" ")}
        file={{ save, only: isTooLargeForALink(data) }}
        link={isRunning ? () => address.update() : undefined}
        exports={
          <>
            <ExportDraws session={session} />
            <button type="button" popovertarget="exports" onClick={save}>
              Experiment <small>JSON</small>
            </button>
          </>
        }
        help={<Help />}
      >
        <GalleryButton address={address} />
      </Header>
      <Replaying session={session} />
      {refusal && <Refusal message={refusal.message} />}
      {isRunning && (
        <main class={isWide ? "workbench wide" : "workbench"}>
          <Stage session={session} draws={draws} />
          <Region name="settings">
            <div class="settings">
              <Later frames={1}>
                <Region name="target">
                  <TargetPanel session={session}>
                    <Openers session={session} address={address} draws={draws} />
                    <GalleryButton address={address} narrow />
                  </TargetPanel>
                </Region>
              </Later>
              <Later frames={2}>
                <Region name="sampler">
                  <SamplerPanel session={session} />
                </Region>
                <Region name="run">
                  <RunPanel session={session} />
                </Region>
              </Later>
            </div>
          </Region>
          {!isWide && (
            <Region name="readings">
              <div class="readings">
                <Later frames={3}>
                  <Region name="traces">
                    <Traces session={session} />
                  </Region>
                  <Region name="table">
                    <FiguresTable session={session} />
                  </Region>
                </Later>
              </div>
            </Region>
          )}
        </main>
      )}
    </>
  );
}

function Replaying({ session }: { session: Session }) {
  const iteration = session.replayed.value;
  return iteration === undefined ? null : (
    <p class="replaying" role="status">
      Replaying the model’s training: iteration {count(iteration)}…
    </p>
  );
}

function ExportDraws({ session }: { session: Session }) {
  const { draws = 0, thinning = 1 } = session.player.figures.value?.summary ?? {};
  const save = async () =>
    download(new Blob([(await session.csv()) as BlobPart], { type: "text/csv" }), "mixwell-draws.csv");
  return (
    <button type="button" popovertarget="exports" disabled={draws === 0 || !session.player.ready.value} onClick={save}>
      Draws{draws === 0 && " (none kept yet)"}
      {thinning > 1 && ` (1 in ${count(thinning)})`} <small>CSV</small>
    </button>
  );
}
