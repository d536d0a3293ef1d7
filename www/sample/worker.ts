// The sampling worker: it owns the run, steps it in short batches and describes it for the plots.

import { type Experiment, Run, samplers, type TargetDescription } from "../api/index.ts";
import { serve } from "../worker/serve.ts";
import { Observatory } from "./observatory.ts";
import { type Advance, NAMED_CHAINS, type Outlook, type Started, type Update } from "./protocol.ts";
import { reconcile } from "./reconcile.ts";

/** Short enough for 60 updates a second, and for Pause to answer at once. */
const BATCH_MILLISECONDS = 12;

let observatory: Observatory | undefined;
let lastStartSucceeded = false;

function current(): Observatory {
  if (!observatory) throw new Error("Nothing is running.");
  return observatory;
}

/** Returns the iterations that there was no time for. */
function stepUntil(run: Run, iterations: number, deadline: number): number {
  let left = iterations;
  for (let chunk = 1; left > 0 && run.progress().live > 0; ) {
    const began = performance.now();
    if (began > deadline) return left;
    run.step(Math.min(chunk, left));
    left -= chunk;
    if (performance.now() - began < 1) chunk *= 2;
  }
  return 0;
}

const methods = {
  samplers,

  /** If the experiment is refused, the last run stays. `editedFrom` is the target before its text changed. */
  start(wanted: Experiment, keepWindow: boolean, editedFrom?: TargetDescription): Started {
    lastStartSucceeded = false;
    const experiment = editedFrom ? reconcile(wanted, editedFrom) : wanted;
    const run = new Run(experiment);
    observatory?.run.free();
    observatory = new Observatory(run, keepWindow ? observatory?.home : undefined);
    const { target, exact } = observatory;
    const { chains } = run.progress();
    const positions = chains <= NAMED_CHAINS ? target.unknowns.map(({ name }) => run.positions(name)) : [];
    const starts = Array.from(positions[0] ?? [], (_, chain) => positions.map((values) => values[chain] ?? 0));
    lastStartSucceeded = true;
    return { experiment, target, exact, starts };
  },

  /** An advance that is only meant for the run just asked for. */
  first(advance: Advance, outlook: Outlook): Update | undefined {
    return lastStartSucceeded ? methods.advance(advance, outlook) : undefined;
  },

  advance({ iterations, finishWarmup, watch, figures }: Advance, outlook: Outlook): Update {
    const { run } = current();
    const deadline = performance.now() + BATCH_MILLISECONDS;
    const { iteration, warmup } = run.progress();
    const unshown = stepUntil(run, finishWarmup || outlook.skipWarmup ? Math.max(0, warmup - iteration) : 0, deadline);
    const watching = watch !== undefined && iterations > 0;
    const left = unshown || stepUntil(run, iterations - Number(watching), deadline);
    const story = watching && left === 0 ? run.watch(watch) : undefined;
    return { ...current().observe(outlook, figures), story, behind: left > 0 };
  },

  csv: (): Uint8Array => current().run.csv(),
};

export type SampleWorker = typeof methods;

serve(methods);
