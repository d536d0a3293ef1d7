// Retrains the model that a link names, a batch at a time, and only once.

import { describeTarget, type TrainedTarget, Trainer } from "../api/index.ts";
import { stepUntil } from "../worker/step-until.ts";

const REPORT_MILLISECONDS = 80;

let latest: { key: string; trainer?: Trainer; trained?: TrainedTarget } | undefined;

/** Returns the iteration reached, or nothing once `withWeights` is ready. */
export function replay(target: TrainedTarget): number | undefined {
  const key = JSON.stringify(target);
  if (latest?.key !== key) {
    latest?.trainer?.free();
    latest = undefined;
    // This refuses a replay that is past the limit before any of it is made.
    describeTarget({ target });
    latest = { key, trainer: target.model ? undefined : new Trainer(target.training) };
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
  const { iteration, stopped } = trainer.progress();
  latest = stopped ? undefined : { key, trained: iteration === target.iterations ? trainer.target() : undefined };
  trainer.free();
  // `Run` would say the same, but only after training all over again in one call.
  if (stopped) throw new Error(`The target's training cannot be replayed. ${stopped}`);
  return undefined;
}

export function withWeights(target: TrainedTarget): TrainedTarget {
  return (latest?.key === JSON.stringify(target) && latest.trained) || target;
}
