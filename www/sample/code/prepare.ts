// In the worker: what has to be done before a run whose code, or whose code's target, has changed.

import { describeCode, type Experiment, Run, type Slider, samplerCode } from "../../api/index.ts";
import { codeOf } from "./code-of.ts";

export interface Recoded {
  /** The sliders of the code that was running, and those of its target. */
  sliders: Slider[];
  targetSliders: Slider[];
  /** The target that was running, if it has been changed. */
  from?: Pick<Experiment, "target" | "data">;
}

/** `experiment` is `wanted` made to fit its target. Gibbs code that the student has not touched follows the target. */
export function recode(experiment: Experiment, wanted: Experiment, before: Recoded): Experiment {
  const { kind, code } = experiment.sampler;
  const isStarter = kind === "gibbs" && before.from && code === samplerCode({ kind }, before.from);
  const sampler = isStarter ? { ...experiment.sampler, code: samplerCode({ kind }, experiment) } : experiment.sampler;
  const now = codeOf(sampler) === undefined ? [] : describeCode({ ...experiment, sampler }).sliders;
  const find = (sliders: Slider[], name: string) => sliders.find((slider) => slider.name === name);
  const kept = Object.entries(wanted.sliders ?? {}).filter(([name]) => {
    const old = find(before.targetSliders, name) ? undefined : find(before.sliders, name);
    // A value that has just been typed into the code wins over the slider's.
    return old ? old.written === find(now, name)?.written : Object.hasOwn(experiment.sliders ?? {}, name);
  });
  return { ...experiment, sampler, sliders: kept.length > 0 ? Object.fromEntries(kept) : undefined };
}

/** Most mistakes show in one chain's first iteration. Meeting them here leaves the last good run in place. */
export function rehearse(experiment: Experiment): void {
  if (codeOf(experiment.sampler) === undefined) return;
  const run = new Run({ ...experiment, chains: 1, start: experiment.start?.slice(0, 1) });
  try {
    run.step(1);
  } finally {
    run.free();
  }
}
