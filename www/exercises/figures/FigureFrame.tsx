import { useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { lazy } from "../../ui/lazy.tsx";
import { NumberControl } from "../../ui/NumberControl.tsx";
import { Toggle } from "../../ui/Toggle.tsx";
import { sceneOf } from "../engine/scene.ts";
import type { Figure } from "../format/figure.ts";
import type { Settings } from "../format/values.ts";
import { Inline } from "../text/Markdown.tsx";
import { useDesk } from "../work/context.ts";
import { fullLink } from "../work/place.ts";
import { Controls } from "./Controls.tsx";
import { PlotView } from "./PlotView.tsx";
import { isRandom, type Live, replayOf, takePin, whenReady } from "./pin.ts";

const SampleView = lazy(async () => (await import("./SampleView.tsx")).SampleView);
const TrainView = lazy(async () => (await import("./TrainView.tsx")).TrainView);

/** Pins the figure as the evidence for a met goal, if it still has these settings. */
export type Pinner = (settings: Settings) => Promise<void>;

interface Props {
  figure: Figure;
  pinner?: RefObject<Pinner | undefined>;
  /** It stands outside its sheet, so there is no report to pin it to. */
  isAlone?: boolean;
}

export function FigureFrame({ figure, pinner, isAlone }: Props) {
  const desk = useDesk();
  const { sheet, work } = desk;
  const element = useRef<HTMLElement>(null);
  const live = useRef<Live>(undefined);
  const [isSeen, wasSeen, unknowns] = [useSignal(false), useSignal(false), useSignal<string[]>([])];
  useEffect(() => {
    const observer = new IntersectionObserver((changes) => {
      isSeen.value = changes.at(-1)?.isIntersecting ?? false;
      wasSeen.value ||= isSeen.value;
    });
    observer.observe(element.current as HTMLElement);
    return () => observer.disconnect();
  }, [isSeen, wasSeen]);

  const scene = sceneOf(sheet, figure, work);
  const set = (change: Settings) =>
    work.change(figure.id, { settings: { ...work.entry(figure.id).settings, ...change } });
  const pins = [...work.pins.all().values()].filter((pin) => pin.figure === figure.id).length;
  const pinning = useSignal(0);
  const pin = async (checked?: Settings) => {
    const frame = element.current as HTMLElement;
    pinning.value += 1;
    const isReady = await whenReady(live, checked !== undefined);
    const now = sceneOf(sheet, figure, work);
    const isSame = !checked || JSON.stringify(checked) === JSON.stringify(now.settings);
    const taken = isReady && isSame && (await takePin(desk, now, frame, live.current));
    if (taken) work.pins.set(checked ? figure.id : `${figure.id} ${Date.now()}`, taken);
    pinning.value -= 1;
  };
  if (pinner) pinner.current = pin;
  const open = async () => {
    const { page, fragment } = await replayOf(desk, scene, live.current);
    window.open(fullLink(page, fragment), "_blank", "noopener");
  };

  const View = figure.show === "plot" ? PlotView : figure.show === "train" ? TrainView : SampleView;
  const isAwake = isSeen.value || pinning.value > 0;
  const number = sheet.figures.get(figure.id)?.number;
  return (
    <figure
      ref={element}
      class={`live shows-${figure.show}`}
      id={`figure-${figure.id}`}
      aria-label={`Figure ${number}`}
    >
      <Controls scene={scene} unknowns={unknowns.value} onChange={set} />
      <div class="view">
        {(wasSeen.value || isAwake || figure.show === "plot") && (
          <View {...{ scene, live, unknowns }} isSeen={isAwake} />
        )}
      </div>
      <figcaption>
        <p>
          <b>Figure {number}.</b> <Inline text={`${figure.caption} ${figure.suggestion}`} />
        </p>
        <div class="offers">
          {!isAlone && (
            <button type="button" class="quiet" onClick={() => pin()}>
              Pin to the report
            </button>
          )}
          <button type="button" class="quiet" onClick={open}>
            Open in the full page
          </button>
          <span role="status">{pinning.value > 0 ? "Pinning…" : pins > 0 && `${pins} pinned`}</span>
          {"samplers" in figure && figure.samplers.some(({ builtin }) => builtin) && (
            <Toggle
              on={scene.settings.builtin === 1}
              title="Runs Mixwell’s own sampler in place of your code."
              onChange={(on) => set({ builtin: Number(on) })}
            >
              built-in sampler
            </Toggle>
          )}
          {isRandom(scene) && (
            <NumberControl name="seed" value={Number(scene.settings.seed)} whole onChange={(seed) => set({ seed })} />
          )}
        </div>
      </figcaption>
    </figure>
  );
}
