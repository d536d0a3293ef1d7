import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { Plot } from "../plots/Plot.tsx";
import { Toggle } from "../ui/Toggle.tsx";
import { mainFigure } from "./main-figure.ts";
import { Navigation } from "./navigation.ts";
import { NAMED_CHAINS } from "./protocol.ts";
import type { Session } from "./session.ts";

export function MainPlot({ session }: { session: Session }) {
  const [drawing, navigation] = useMemo(() => [mainFigure(session), new Navigation(session)] as const, [session]);
  const { target, experiment } = session.running.value ?? {};
  const unknowns = target?.unknowns.length ?? 0;
  const logAxis = useComputed(() => session.view.value.logAxis).value;
  const field = useComputed(() => session.view.value.field).value;
  const moved = useComputed(() => session.window.value !== undefined).value;
  return (
    <>
      <div class="toolbar">
        {unknowns === 1 && (
          <Toggle on={logAxis} onChange={(on) => session.show({ logAxis: on })}>
            log axis
          </Toggle>
        )}
        {unknowns === 2 && (
          <Toggle on={field} onChange={(on) => session.show({ field: on })}>
            gradient field
          </Toggle>
        )}
        <span class="hint">
          {unknowns <= 2 &&
            `Click to start ${(experiment?.chains ?? 0) > NAMED_CHAINS ? "all chains" : "a chain"} there. `}
          Drag to pan, scroll to zoom.
        </span>
        <button type="button" aria-label="Zoom out" onClick={() => navigation.zoom(1.5)}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => navigation.zoom(1 / 1.5)}>
          +
        </button>
        <button type="button" disabled={!moved} onClick={() => session.show({ window: undefined })}>
          Fit
        </button>
      </div>
      <Plot
        title={unknowns === 1 ? "Histogram" : "Landscape"}
        drawing={drawing}
        size={session.size}
        gestures={navigation}
      />
    </>
  );
}
