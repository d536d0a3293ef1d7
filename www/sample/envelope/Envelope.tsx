import { useComputed } from "@preact/signals";
import { lazy } from "../../ui/lazy.tsx";
import type { Session } from "../session.ts";

const EnvelopePlots = lazy(async () => (await import("./EnvelopePlots.tsx")).EnvelopePlots);

/** Shown when the sampler has a proposal distribution. */
export function Envelope({ session }: { session: Session }) {
  const view = useComputed(() => session.player.frame.value?.envelope);
  const isWanted = useComputed(() => view.value !== undefined).value;
  const unknowns = session.running.value?.target.unknowns ?? [];
  const name = unknowns.length === 1 ? unknowns[0]?.name : undefined;
  if (!isWanted) return null;
  return (
    <EnvelopePlots
      view={view}
      name={name}
      state={session.view.value.state}
      onMove={(state) => session.show({ state })}
    />
  );
}
