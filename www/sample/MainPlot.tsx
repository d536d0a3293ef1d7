import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Gestures } from "../plots/gestures.ts";
import { Plot } from "../plots/Plot.tsx";
import { PanZoom } from "../plots/pan-zoom.ts";
import { ZoomButtons } from "../plots/ZoomButtons.tsx";
import { Toggle } from "../ui/Toggle.tsx";
import { layOut } from "./layout.ts";
import { mainFigure } from "./main-figure.ts";
import { NAMED_CHAINS } from "./protocol.ts";
import type { Session } from "./session.ts";
import { startAt } from "./start-at.ts";

export function MainPlot({ session }: { session: Session }) {
  const { drawing, panZoom, gestures } = useMemo(() => {
    const layout = () =>
      layOut(session.size.peek(), session.window.peek() ?? session.player.backdrop.peek()?.home ?? []);
    const panZoom = new PanZoom(layout, (window) => session.show({ window }));
    const gestures: Gestures = { panZoom, click: (at) => startAt(session, layout(), at) };
    return { drawing: mainFigure(session), panZoom, gestures };
  }, [session]);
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
        <ZoomButtons panZoom={panZoom} moved={moved} />
      </div>
      <Plot
        title={unknowns === 1 ? "Histogram" : "Landscape"}
        drawing={drawing}
        size={session.size}
        gestures={gestures}
      />
    </>
  );
}
