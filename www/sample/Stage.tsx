import { type Signal, useComputed } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { DrawsTable } from "../api/index.ts";
import { lazy } from "../ui/lazy.tsx";
import { Region, useShown } from "../ui/restrictions.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { Envelope } from "./envelope/Envelope.tsx";
import { Findings } from "./Findings.tsx";
import { MainPlot } from "./MainPlot.tsx";
import type { Session } from "./session.ts";
import { Transport } from "./Transport.tsx";
import { TABS, type Tab } from "./view.ts";

const Inspector = lazy(async () => (await import("./Inspector.tsx")).Inspector);
const ComparePanel = lazy(async () => (await import("./study/ComparePanel.tsx")).ComparePanel);
const SweepPanel = lazy(async () => (await import("./study/SweepPanel.tsx")).SweepPanel);
const DrawsFile = lazy(async () => (await import("../diagnostics/DrawsFile.tsx")).DrawsFile);

const PANELS = { Diagnostics: Inspector, Pairs: Inspector, Compare: ComparePanel, Sweep: SweepPanel };
const FILE_TAB = "Your draws";

/** A file of draws has a tab of its own, which is not in the link. */
export interface OpenDraws {
  title: string;
  table: DrawsTable;
  divergences: number;
  isShown: boolean;
}

export function Stage({ session, draws }: { session: Session; draws: Signal<OpenDraws | undefined> }) {
  const file = draws.value;
  const viewed = useComputed(() => session.view.value.tab ?? "Chains").value;
  const tab = file?.isShown ? FILE_TAB : viewed;
  const showsRun = tab === "Chains" || tab === "Diagnostics" || tab === "Pairs";
  const isResting = !showsRun || session.isOutOfSight.value;
  useEffect(() => {
    session.player.resting.value = isResting;
  }, [session, isResting]);

  const isShown = useShown();
  const tabs = [
    ...TABS.filter((name) => isShown(name === "Chains" ? "plot" : name.toLowerCase())),
    ...(file ? [FILE_TAB] : []),
  ];
  const choose = (name: string) => {
    draws.value = file && { ...file, isShown: name === FILE_TAB };
    if (name !== FILE_TAB) session.show({ tab: name as Tab });
  };
  const Panel = viewed === "Chains" ? undefined : PANELS[viewed];
  return (
    <section class="stage" aria-label="Plot">
      {tabs.length > 1 && isShown("tabs") && <Tabs names={tabs} chosen={tab} onChoose={choose} />}
      {tab === "Chains" ? (
        <MainPlot session={session} />
      ) : (
        <div class="panel" role="tabpanel" aria-label={tab} key={tab}>
          {file?.isShown ? <DrawsFile {...file} /> : Panel && <Panel session={session} />}
        </div>
      )}
      {showsRun && (
        <Region name="transport">
          <Transport session={session} tellsSteps={tab === "Chains"} />
        </Region>
      )}
      {showsRun && isShown("findings") && <Findings session={session} />}
      {tab === "Chains" && <Envelope session={session} />}
    </section>
  );
}
