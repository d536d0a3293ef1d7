// The Train page's own stage and scores, running a figure's training.

import { useComputed } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { useStillStart } from "../../ui/motion.ts";
import "../../styles/train.css";
import { Lessons } from "../../train/Lessons.tsx";
import { Scores } from "../../train/Scores.tsx";
import { Stage } from "../../train/Stage.tsx";
import { Session } from "../../train/session.ts";
import { Timeline } from "../../train/Timeline.tsx";
import { count } from "../../ui/format.ts";
import { Restrictions } from "../../ui/restrictions.tsx";
import { useLatest } from "../../worker/use-latest.ts";
import { quick } from "../engine/lanes.ts";
import { keyOf } from "../engine/scene.ts";
import { TRAIN_PANELS, type TrainFigure } from "../format/figure.ts";
import { Notes } from "./Notes.tsx";
import type { ViewProps } from "./pin.ts";

export function TrainView({ scene, isSeen, live }: ViewProps) {
  const { panels, speed, iterations } = scene.figure as TrainFigure;
  const session = useMemo(() => new Session(), []);
  useEffect(() => () => session.close(), [session]);
  const hasTransport = panels.includes("transport");
  const release = useStillStart(session, session.player.playing, hasTransport);
  const {
    value: plan,
    failure,
    key,
  } = useLatest(isSeen ? keyOf(scene) : undefined, () => quick.run((worker) => worker.call("planTraining", scene)));

  useEffect(() => {
    const view = session.running.peek() ? session.view.peek() : { speed };
    if (plan) session.open({ training: plan.training, view: { ...view, ...plan.langevin } });
  }, [JSON.stringify(plan?.training)]);
  useEffect(() => {
    session.player.comparison.value = undefined;
    session.show({ ...plan?.langevin });
  }, [JSON.stringify(plan?.langevin)]);

  // Draws are slow to make, so a figure that is there to compare them first shows the model being trained.
  const isTrained = useComputed(() => {
    const { iteration = 0, stopped } = session.player.progress.value ?? {};
    return iteration >= session.player.last.value || Boolean(stopped);
  }).value;
  const isComparison = !panels.includes("plot");
  useEffect(() => void (isComparison && session.show({ comparing: isTrained })), [session, isComparison, isTrained]);

  const isRunning = useComputed(() => session.running.value !== undefined).value;
  const problem = useComputed(() =>
    session.problem.value?.source === "link" ? session.problem.value : undefined,
  ).value;
  const isShown = isRunning && !failure && !problem;
  // The figure stops where the check does, so that both show the same model.
  session.player.last.value = iterations;
  session.player.isOutOfSight.value = !isSeen || !isShown;

  live.current = {
    release,
    contents: () => (isShown ? session.work.peek()?.contents : undefined),
    isReady(asEvidence) {
      if (key !== keyOf(scene)) return false;
      const hasEnded = isTrained || !session.player.playing.peek();
      const hasPicture = isComparison
        ? isTrained && session.player.comparison.peek() !== undefined
        : hasEnded || !asEvidence;
      return Boolean(failure ?? problem) || (session.work.peek() !== undefined && hasPicture);
    },
  };

  const restrictions = useMemo(
    () => ({
      hide: [
        ...TRAIN_PANELS.filter((name) => !panels.includes(name)),
        "gestures",
        "compared step",
        "compared steps",
        "look back",
      ],
      lock: [],
    }),
    [panels],
  );
  const position = useComputed(() => {
    const reached = session.player.progress.value?.iteration ?? 0;
    return reached < iterations ? `Training: iteration ${count(reached)} of ${count(iterations)}…` : "";
  });
  return (
    <Restrictions value={restrictions}>
      <div class={hasTransport || isTrained ? "bench" : "bench unstoppable"} hidden={!isShown}>
        {isRunning && (
          <section class="stage" aria-label="Plot">
            <Stage session={session} />
            {hasTransport ? <Timeline session={session} /> : <p class="hint">{position}</p>}
            {panels.includes("findings") && <Lessons session={session} />}
          </section>
        )}
        {isRunning && panels.includes("scores") && (
          <div class="readings">
            <Scores session={session} />
          </div>
        )}
      </div>
      <Notes failure={failure ?? problem} />
    </Restrictions>
  );
}
