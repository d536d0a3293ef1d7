import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { TargetDescription } from "../api/index.ts";
import { GestureLayer } from "../plots/GestureLayer.tsx";
import type { Gestures } from "../plots/gestures.ts";
import { Plot } from "../plots/Plot.tsx";
import { PanZoom } from "../plots/pan-zoom.ts";
import { ZoomButtons } from "../plots/ZoomButtons.tsx";
import { NameChoice } from "../ui/NameChoice.tsx";
import { useShown } from "../ui/restrictions.tsx";
import { Toggle } from "../ui/Toggle.tsx";
import { describeMain } from "./describe-main.ts";
import { layOut } from "./layout.ts";
import { mainFigure } from "./main-figure.ts";
import { populationOf } from "./population.ts";
import { NAMED_CHAINS, plottedNames } from "./protocol.ts";
import type { Session } from "./session.ts";
import { startAt } from "./start-at.ts";

export function MainPlot({ session }: { session: Session }) {
  const drawing = useMemo(() => mainFigure(session), [session]);
  const isMovable = useShown()("gestures");
  const { target, experiment } = session.running.value ?? {};
  const unknowns = target?.unknowns.length ?? 0;
  // A method that ends begins at its reference, wherever the click is.
  const canStart = unknowns <= 2 && !populationOf(session)?.ends;
  const started = (experiment?.chains ?? 0) > NAMED_CHAINS ? "all chains" : "a chain";
  const gestures = useMemo((): Gestures => {
    const layout = () => layOut(session.size.value, session.window.value ?? session.player.backdrop.value?.home ?? []);
    return {
      panZoom: new PanZoom(layout, (window) => session.show({ window })),
      click: canStart ? { effect: `starts ${started}`, at: (point) => startAt(session, layout(), point) } : undefined,
    };
  }, [session, canStart, started]);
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
        {target && unknowns > 2 && <AxisChoice session={session} target={target} />}
        {isMovable && (
          <>
            <span class="hint mouse-only">{canStart && `Click to start ${started} there. `}Drag to pan.</span>
            <span class="hint touch-only">{canStart && `Tap to start ${started}.`}</span>
            <ZoomButtons panZoom={gestures.panZoom} moved={moved} />
          </>
        )}
      </div>
      <Plot
        title={["Histogram", "Landscape"][unknowns - 1] ?? "Draws"}
        drawing={drawing}
        size={session.size}
        describe={() => describeMain(session)}
      >
        {isMovable && <GestureLayer gestures={gestures} />}
      </Plot>
    </>
  );
}

function AxisChoice({ session, target }: { session: Session; target: TargetDescription }) {
  const chosen = plottedNames(target, useComputed(() => session.view.value.axes).value);
  const names = target.unknowns.map(({ name }) => name);
  // Choosing the other axis's unknown swaps the two.
  const choose = (axis: number, name: string) =>
    session.show({
      axes: chosen.map((old, at) => (at === axis ? name : old === name ? (chosen[axis] as string) : old)),
      window: undefined,
    });
  return ["across", "up"].map((label, axis) => (
    <NameChoice key={label} label={label} names={names} value={chosen[axis]} onChange={(name) => choose(axis, name)} />
  ));
}
