import { describeTarget, type Experiment, type TargetDescription } from "../api/index.ts";

/** Drops what belonged to the target's previous text and no longer fits the new one. */
export function reconcile(experiment: Experiment, before: TargetDescription): Experiment {
  const { sliders, unknowns } = describeTarget({ target: experiment.target, data: experiment.data });
  // A value that has just been typed into the text wins over the slider's.
  const unchanged = (name: string) =>
    sliders.some(
      (now) => now.name === name && before.sliders.some((old) => old.name === name && old.written === now.written),
    );
  const fits = (value: unknown) => !Array.isArray(value) || value.length === unknowns.length;
  const kept = Object.entries(experiment.sliders ?? {}).filter(([name]) => unchanged(name));
  return {
    ...experiment,
    sliders: kept.length > 0 ? Object.fromEntries(kept) : undefined,
    sampler: {
      ...Object.fromEntries(Object.entries(experiment.sampler).filter(([, value]) => fits(value))),
      kind: experiment.sampler.kind,
    },
    start: undefined,
  };
}
