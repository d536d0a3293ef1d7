// Retrains the model that a link names, a batch at a time, and only once.

import { type TrainedTarget, Trainer } from "../api/index.ts";
import { stepUntil } from "../worker/step-until.ts";

const REPORT_MILLISECONDS = 80;

let latest: { key: string; trainer?: Trainer; trained?: TrainedTarget } | undefined;

/** Returns the iteration reached, or nothing once `withWeights` is ready. */
export function replay(target: TrainedTarget): number | undefined {
  const key = JSON.stringify(target);
  if (latest?.key !== key) {
    latest?.trainer?.free();
    // What is wrong with an odd target is for `Run` to say.
    const isCompact = !target.model && Number.isInteger(target.iterations);
    latest = undefined;
    latest = { key, trainer: isCompact ? new Trainer(target.training) : undefined };
  }
  const { trainer } = latest;
  if (!trainer) return undefined;
  const left = stepUntil(
    performance.now() + REPORT_MILLISECONDS,
    target.iterations - trainer.progress().iteration,
    (iterations) => {
      trainer.step(iterations);
      return !trainer.progress().stopped;
    },
  );
  if (left > 0) return trainer.progress().iteration;
  latest = { key, trained: trainer.progress().iteration === target.iterations ? trainer.target() : undefined };
  trainer.free();
  return undefined;
}

export function withWeights(target: TrainedTarget): TrainedTarget {
  return (latest?.key === JSON.stringify(target) && latest.trained) || target;
}
