// The Sample page's own stage and readings, running a figure's experiment.

import { useComputed, useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Theme } from "../../plots/theme.ts";
import { FiguresTable } from "../../sample/FiguresTable.tsx";
import { Stage } from "../../sample/Stage.tsx";
import { Session } from "../../sample/session.ts";
import { Traces } from "../../sample/Traces.tsx";
import type { View } from "../../sample/view.ts";
import { useStillStart, wantsLessMotion } from "../../ui/motion.ts";
import { Restrictions } from "../../ui/restrictions.tsx";
import { useLatest } from "../../worker/use-latest.ts";
import { quick } from "../engine/lanes.ts";
import type { Plan } from "../engine/plan.ts";
import { keyOf, withData } from "../engine/scene.ts";
import { type RunFigure, SAMPLE_PANELS } from "../format/figure.ts";
import { penOf, stretches } from "./draw-chart.ts";
import { Notes } from "./Notes.tsx";
import type { ViewProps } from "./pin.ts";

const TABS = { plot: "Chains", diagnostics: "Diagnostics", pairs: "Pairs" } as const;

/** The part of the view that follows the figure's settings. */
function studyOf({ show, vary, iterations, evaluations }: RunFigure, { runs }: Plan): Partial<View> {
  if (show === "compare") {
    const contenders = runs.map(({ experiment: { sampler, sliders } }) => ({ sampler, sliders }));
    return { tab: "Compare", comparison: { contenders, evaluations } };
  }
  const knobs = vary.map(({ name, values }) => {
    const setting = runs[0]?.call.values.find(({ code }) => code === name)?.name;
    return { of: setting ? ("sampler" as const) : ("slider" as const), name: setting ?? name, values };
  });
  return show === "sweep" ? { tab: "Sweep", sweep: { knobs, iterations, curves: false } } : {};
}

export function SampleView({ scene, isSeen, live, unknowns }: ViewProps) {
  const figure = scene.figure as RunFigure;
  const session = useMemo(() => new Session(), []);
  useEffect(() => () => session.close(), [session]);
  const release = useStillStart(session, session.player.playing);
  const key = isSeen ? keyOf(scene) : undefined;
  const {
    value: plan,
    failure,
    key: planned,
  } = useLatest(key, () => quick.run(async (worker) => worker.call("plan", await withData(scene))));

  useEffect(() => {
    const experiment = plan?.runs[0]?.experiment;
    if (!plan || !experiment) return;
    unknowns.value = plan.unknowns;
    const { window, logAxis, speed, panels } = figure;
    const tab = Object.entries(TABS).find(([name]) => panels.includes(name))?.[1];
    if (session.running.peek()) session.change("run", "figure", experiment, studyOf(figure, plan));
    else session.open({ experiment, view: { window, logAxis, speed, tab, ...studyOf(figure, plan) } });
    // A change to an answer that is only drawn over the run leaves the run alone.
  }, [JSON.stringify(plan?.runs)]);

  const range = useComputed(() => session.player.backdrop.value?.window[0]?.join()).value;
  const { value: overlay } = useLatest(key && range && figure.layers.length > 0 ? key + range : undefined, () => {
    const [from = 0, to = 1] = session.player.backdrop.peek()?.window[0] ?? [];
    return quick.run(async (worker) => worker.call("overlay", await withData(scene), [from, to]));
  });
  useEffect(() => {
    session.overlays.value = (overlay?.shapes ?? []).map((shape, _, all) => ({
      text: shape.name,
      pen: (colours: Theme) => penOf(colours, all, shape, 1),
      stretches: overlay && "heights" in shape ? stretches(shape.heights, overlay.range) : [],
    }));
  }, [session, overlay]);

  const restrictions = useMemo(() => {
    // A figure that starts still needs its Play button.
    const panels = wantsLessMotion() ? [...figure.panels, "transport"] : figure.panels;
    const absent = [...SAMPLE_PANELS, "compare", "sweep"].filter((name) =>
      figure.show === "sample" ? !panels.includes(name) : name !== figure.show,
    );
    return { hide: [...absent, "gestures", "study", "run"], lock: [] };
  }, [figure]);
  const isRunning = useComputed(() => session.running.value !== undefined).value;
  const problem = useComputed(() => session.problems.value.link ?? session.problems.value.run).value;
  const draws = useSignal(undefined);
  const isShown = isRunning && !failure && !problem;
  session.isOutOfSight.value = !isSeen || !isShown;
  const bench = useRef<HTMLDivElement>(null);
  live.current = {
    release,
    contents: () => (isShown ? session.work.peek()?.contents : undefined),
    isReady(asEvidence) {
      if (planned !== key) return false;
      if (failure || problem) return true;
      if (JSON.stringify(session.experiment.peek()) !== JSON.stringify(session.running.peek()?.experiment))
        return false;
      if (figure.show !== "sample") return Boolean(bench.current?.querySelector(".study:not(:has(progress))"));
      const { iteration = 0, warmup = 0, live = 1 } = session.player.frame.peek()?.progress ?? {};
      const wanted = asEvidence ? Math.min(figure.iterations, session.view.peek().speed) : 1;
      return iteration >= warmup + wanted || live === 0 || !session.player.playing.peek();
    },
  };
  const has = (panel: string) => figure.show === "sample" && figure.panels.includes(panel);
  return (
    <Restrictions value={restrictions}>
      <div ref={bench} class="bench" hidden={!isShown}>
        {isRunning && <Stage session={session} draws={draws} />}
        {isRunning && has("traces") && (
          <div class="readings">
            <Traces session={session} />
          </div>
        )}
        {isRunning && has("table") && <FiguresTable session={session} />}
      </div>
      <Notes notes={[...(plan?.notes ?? []), ...(overlay?.notes ?? [])]} failure={failure ?? problem} />
    </Restrictions>
  );
}
