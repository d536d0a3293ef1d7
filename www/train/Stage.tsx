import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { GestureLayer } from "../plots/GestureLayer.tsx";
import type { Gestures } from "../plots/gestures.ts";
import { Plot } from "../plots/Plot.tsx";
import { PanZoom, valuesAt } from "../plots/pan-zoom.ts";
import { ZoomButtons } from "../plots/ZoomButtons.tsx";
import { useShown } from "../ui/restrictions.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { Toggle } from "../ui/Toggle.tsx";
import { Brush } from "./brush.ts";
import { Comparison } from "./Comparison.tsx";
import { describeModel } from "./describe.ts";
import { modelFigure } from "./figures.ts";
import type { Session } from "./session.ts";
import { frameOf, type View } from "./view.ts";

const COMPARISON = "Langevin against the grid";
const TABS: Record<string, Partial<View>> = {
  Energy: { comparing: undefined, density: undefined },
  Density: { comparing: undefined, density: true },
  [COMPARISON]: { comparing: true },
};

export function Stage({ session }: { session: Session }) {
  const view = session.view.value;
  const isPainted = useComputed(() => Boolean(session.running.value?.training.strokes)).value;
  const { drawing, gestures } = useMemo(() => {
    const framing = () => frameOf(session.size.value, session.view.value.window ?? session.running.value?.home ?? []);
    const brush = new Brush(session, (at) => valuesAt(framing(), at));
    const gestures: Gestures = {
      panZoom: new PanZoom(framing, (window) => session.show({ window })),
      brush: isPainted ? brush : undefined,
    };
    return { drawing: modelFigure(session, brush), gestures };
  }, [session, isPainted]);

  const isShown = useShown();
  return (
    <>
      {isShown("plot") && isShown("tabs") && (
        <Tabs
          names={Object.keys(TABS).filter((name) => name !== COMPARISON || isShown("comparison"))}
          chosen={view.comparing ? COMPARISON : view.density ? "Density" : "Energy"}
          onChoose={(name) => session.show(TABS[name] ?? {})}
        />
      )}
      {view.comparing ? (
        <Comparison session={session} />
      ) : (
        <>
          <div class="toolbar layers">
            <Toggle on={!view.hideData} onChange={(on) => session.show({ hideData: !on })}>
              data
            </Toggle>
            <Toggle on={!view.hideChains} onChange={(on) => session.show({ hideChains: !on })}>
              samples
            </Toggle>
            <Toggle on={view.field} onChange={(field) => session.show({ field })}>
              gradient
            </Toggle>
            {isShown("gestures") && <ZoomButtons panZoom={gestures.panZoom} moved={view.window !== undefined} />}
          </div>
          <Plot title="Landscape" drawing={drawing} size={session.size} describe={() => describeModel(session)}>
            {isShown("gestures") && <GestureLayer gestures={gestures} />}
          </Plot>
        </>
      )}
    </>
  );
}
