// The sampling worker: it owns the run, steps it in short batches and describes it for the plots.

import { maxIndex } from "d3-array";
import { isTrained } from "../api/experiment.ts";
import { codeVocabulary, type Experiment, Run, samplerCode, samplers, type TargetDescription } from "../api/index.ts";

import { serve } from "../worker/serve.ts";
import { BATCH_MILLISECONDS } from "../worker/step-until.ts";
import { codeOf } from "./code/code-of.ts";
import { type Recoded, recode, rehearse } from "./code/prepare.ts";
import { Crew } from "./crew.ts";
import { type Handover, handoverOf, type MassSource, pointsOf } from "./handover.ts";
import { Observatory } from "./observatory.ts";
import { type Advance, NAMED_CHAINS, type Outlook, plottedNames, type Started, type Update } from "./protocol.ts";
import { reconcile } from "./reconcile.ts";
import { replay, withWeights } from "./replay.ts";
import { loadFor } from "./starter.ts";

/** Enough for most warm-ups, so that the first picture has a draw in it. */
const FIRST_BATCH_MILLISECONDS = 25;

const crew = new Crew();
let observatory: Observatory | undefined;
let lastStartSucceeded = false;
let metropolis: { handover: Handover; unknowns: string } | undefined;

function current(): Observatory {
  if (!observatory) throw new Error("Nothing is running.");
  return observatory;
}

const methods = {
  samplers,
  samplerCode,
  replay,

  /** If the experiment is refused, the last run stays. `editedFrom` is the target before its text changed. */
  start(wanted: Experiment, keepWindow: boolean, editedFrom?: TargetDescription, recoded?: Recoded): Started {
    lastStartSucceeded = false;
    const fitting = editedFrom ? reconcile(wanted, editedFrom) : wanted;
    const experiment = recoded ? recode(fitting, wanted, recoded) : fitting;
    const whole = {
      ...experiment,
      target: isTrained(experiment.target) ? withWeights(experiment.target) : experiment.target,
    };
    if (recoded) rehearse(whole);
    const run = new Run(whole, { derived: true });
    const handover = observatory && handoverOf(observatory.run, "steps");
    if (observatory && handover) metropolis = { handover, unknowns: JSON.stringify(observatory.target.unknowns) };
    observatory?.run.free();
    observatory = new Observatory(run, keepWindow ? observatory?.home : undefined);
    crew.turnTo(whole);
    const { target, exact } = observatory;
    const { chains } = run.progress();
    const starts = chains <= NAMED_CHAINS ? pointsOf(run) : [];
    lastStartSucceeded = true;

    // The page has the data already.
    return {
      experiment: { ...experiment, data: undefined },
      target,
      exact,
      starts,
      names: run.names(),
      codeSliders: run.samplerSliders(),
      vocabulary: codeOf(experiment.sampler) === undefined ? undefined : codeVocabulary(experiment),
    };
  },

  /** An advance that is only meant for the run just asked for. */
  first(advance: Advance, outlook: Outlook): Promise<Update> | undefined {
    return lastStartSucceeded
      ? methods.advance({ ...advance, finishWarmup: outlook.skipWarmup }, outlook, FIRST_BATCH_MILLISECONDS)
      : undefined;
  },

  async advance(
    { iterations, finishWarmup, watch, figures }: Advance,
    outlook: Outlook,
    budget = BATCH_MILLISECONDS,
  ): Promise<Update> {
    const { run } = current();
    const deadline = performance.now() + budget;
    const { iteration, warmup } = run.progress();
    const unshown = await crew.stepUntil(deadline, finishWarmup ? warmup - iteration : 0, run);
    const watching = watch !== undefined && iterations > 0;
    const left = unshown || (await crew.stepUntil(deadline, iterations - Number(watching), run));
    const story = watching && left === 0 ? run.watch(watch, plottedNames(current().target, outlook.axes)) : undefined;
    return { ...current().observe(outlook, figures), story, behind: left > 0 };
  },

  /** Proposal sds come from the latest Metropolis run on these unknowns, which may be an earlier one. */
  handover(from: MassSource): Handover | undefined {
    const { run, target } = current();
    const fits = from === "steps" && metropolis?.unknowns === JSON.stringify(target.unknowns);
    return handoverOf(run, from) ?? (fits ? metropolis?.handover : undefined);
  },

  /** Where the chain with the highest log p is. */
  bestPoint(): number[] | undefined {
    const { run } = current();
    return pointsOf(run)[maxIndex(run.positions("logp"))];
  },

  withWeights,

  csv: (): Uint8Array => current().run.csv(),
};

export type SampleWorker = typeof methods;

serve(methods, loadFor);
