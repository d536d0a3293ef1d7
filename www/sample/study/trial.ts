// One run of a comparison or a sweep, taken to its end in batches.

import { type Experiment, type Histogram, type Range, Run, type Summary, type Trace } from "../../api/index.ts";
import type { Curve } from "../../plots/histogram.ts";
import { scaled } from "../../plots/window.ts";
import { stepUntil } from "../../worker/step-until.ts";
import { type Handover, handoverOf } from "../handover.ts";

export interface TrialPlan {
  experiment: Experiment;
  until: { iterations: number } | { evaluations: number; countsWarmup: boolean };
  /** The variables to plot. */
  shown: string[];
}

export interface Picture {
  histogram: Histogram;
  /** Coarser, for the parts of a shared axis that lie beyond `histogram`. */
  surround: Histogram;
  curve: Curve;
  /** For comparisons only. */
  trace?: Trace;
  scatter?: Float64Array;
}

export interface Outcome {
  /** From 0 to 1. */
  done: number;
  summary: Summary;
  /** The evaluations that count. */
  cost: number;
  /** The time that the iterations which count would take at their best speed. NaN if they were not timed. */
  seconds: number;
  /** The unknown with the least bulk ESS. */
  worst: { name: string; ess: number };
  pictures: Record<string, Picture>;
  /** From its proposal sds, if it is a Metropolis sampler. */
  handover?: Handover;
  /** From the exact target: now, and at growing costs. */
  distance: number;
  distances: [cost: number, distance: number][];
}

const BATCH_MILLISECONDS = 60;
const [TIMED_STRETCHES, STRETCH_MILLISECONDS] = [10, 15];
/** An unfinished trial is described no more often than this. */
const OUTCOME_MILLISECONDS = 300;
/** Past this many values, the final figures come from running statistics. */
const MOST_EXACT = 1_000_000;
/** Distances are measured at costs that grow by a constant factor, over three decades. */
const CHECKPOINTS = Array.from({ length: 31 }, (_, at) => 10 ** (at / 10 - 3));

export class Trial {
  readonly #plan: TrialPlan;
  readonly #run: Run;
  readonly #checkpoints: number[];
  readonly #distances: Outcome["distances"] = [];
  #warmupCost: number | undefined;

  #outcomeDue = performance.now() + OUTCOME_MILLISECONDS;

  constructor(plan: TrialPlan) {
    this.#plan = plan;
    this.#run = new Run(plan.experiment);
    if (plan.shown.some((name) => !this.#run.names().includes(name))) {
      // Derived values take time to record, so they are left out unless they are to be shown.
      this.#run.free();
      this.#run = new Run(plan.experiment, { derived: true });
    }
    const measures = "evaluations" in plan.until && this.#run.exact().status === "certain";
    this.#checkpoints = measures ? [...CHECKPOINTS] : [1];
  }

  free(): void {
    this.#run.free();
  }

  /** Returns the share that is done and, now and then and at the end, the outcome so far. */
  advance(): { done: number; outcome?: Outcome } {
    const deadline = performance.now() + BATCH_MILLISECONDS;
    while (this.#checkpoints.length > 0 && performance.now() < deadline)
      this.#stepTowards(this.#checkpoints[0] as number, deadline);
    const done = this.#checkpoints.length === 0 ? 1 : Math.min(0.99, this.#share());
    const began = performance.now();
    if (done < 1 && began < this.#outcomeDue) return { done };
    const outcome = this.#outcome(done);
    this.#outcomeDue = began + Math.max(OUTCOME_MILLISECONDS, 10 * (performance.now() - began));
    const isTimed = done === 1 && "evaluations" in this.#plan.until && outcome.summary.draws > 0;
    return { done, outcome: isTimed ? { ...outcome, seconds: this.#time(outcome) } : outcome };
  }

  /**
   * Timing the trial itself would punish whichever sampler ran first, while the browser was still
   * optimising, or beside other work. So the run goes on for a few stretches, and the fastest counts.
   */
  #time({ cost, summary }: Outcome): number {
    // A method that has come to its end is timed from its beginning.
    const run = this.#run.progress().finished ? new Run(this.#plan.experiment) : this.#run;
    // Work is measured in evaluations, since iterations differ in length, unless the sampler makes too few.
    const byDraws = cost < summary.draws;
    const work = ({ evaluations, iteration, chains } = run.progress()) => (byDraws ? iteration * chains : evaluations);
    const paces = Array.from({ length: TIMED_STRETCHES }, () => {
      const [before, began] = [work(), performance.now()];
      stepUntil(began + STRETCH_MILLISECONDS, Number.MAX_SAFE_INTEGER, (chunk) => {
        run.step(Math.min(chunk, 1e6));
        return run.progress().live > 0;
      });
      return (performance.now() - began) / 1000 / (work() - before);
    });
    if (run !== this.#run) run.free();
    const seconds = Math.min(...paces.filter((pace) => pace > 0)) * (byDraws ? summary.draws : cost);
    return Number.isFinite(seconds) ? seconds : Number.NaN;
  }

  get #countsWarmup(): boolean {
    return "countsWarmup" in this.#plan.until && this.#plan.until.countsWarmup;
  }

  #cost(): number {
    const { evaluations } = this.#run.progress();
    return evaluations - (this.#countsWarmup ? 0 : (this.#warmupCost ?? evaluations));
  }

  /** An iteration of a population may move only one of its members. */
  #drawsEach(): number {
    const { chains, member } = this.#run.progress();
    return member ? 1 : chains;
  }

  #share(): number {
    const { until } = this.#plan;
    const { iteration, warmup } = this.#run.progress();
    if ("iterations" in until) return iteration / (warmup + until.iterations);
    return Math.max(this.#cost(), (iteration - warmup) * this.#drawsEach()) / until.evaluations;
  }

  /** Where the run stops depends on its counts alone, so the same plan always gives the same draws. */
  #stepTowards(checkpoint: number, deadline: number): void {
    const [run, { until }] = [this.#run, this.#plan];
    const { iteration, warmup, evaluations } = run.progress();
    const warming = iteration < warmup;
    if (!warming) this.#warmupCost ??= evaluations;
    const budget = "evaluations" in until ? checkpoint * until.evaluations : Number.POSITIVE_INFINITY;
    const untilEvaluations = budget + (this.#countsWarmup ? 0 : (this.#warmupCost ?? Number.POSITIVE_INFINITY));
    // A sampler that never evaluates the target still ends, since each draw counts as one evaluation at least.
    const last = warmup + ("iterations" in until ? until.iterations : Math.ceil(budget / this.#drawsEach()));
    const goesOn = () => run.progress().live > 0 && run.progress().evaluations < untilEvaluations;

    stepUntil(deadline, (warming ? warmup : last) - iteration, (chunk) => {
      run.step(chunk, { untilEvaluations });
      return goesOn();
    });

    if (goesOn() && run.progress().iteration < last) return;
    this.#checkpoints.shift();
    const distance = run.distance();
    if (distance > 0 && this.#cost() !== this.#distances.at(-1)?.[0]) this.#distances.push([this.#cost(), distance]);
  }

  #outcome(done: number): Outcome {
    const run = this.#run;
    const { iteration, warmup, chains } = run.progress();
    const summary = run.summary({ quick: done < 1 || (iteration - warmup) * chains * run.names().length > MOST_EXACT });
    const sizes = run
      .describe()
      .unknowns.map(({ name }) => ({ name, ess: summary.variables[name]?.essBulk ?? Number.NaN }));
    // An unknown whose ESS is undefined has not moved, so none is worse.
    const worst = sizes.reduce((a, b) => (b.ess < a.ess || Number.isNaN(b.ess) ? b : a));
    const shown = iteration > warmup && (summary.draws > 0 || !run.progress().member) ? this.#plan.shown : [];
    const pictures = Object.fromEntries(shown.map((name) => [name, this.#picture(name)]));
    return {
      done,
      summary,
      cost: this.#cost(),
      seconds: Number.NaN,
      worst,
      pictures,
      handover: handoverOf(run, "steps"),
      distance: run.distance(),
      distances: this.#distances,
    };
  }

  #picture(name: string): Picture {
    const run = this.#run;
    const { histogram, trace } = run.portrait(name);
    const window = run.window(name);
    const wide = scaled(window, 3);
    const curve = { range: wide, heights: run.exactCurve(name, wide, 900), unsure: run.exact().status === "unsure" };
    // Around an exact curve, the bars reach a little further if the draws do.
    const [least, most] = scaled(window, 1.5);
    const [from, to] = histogram.range;
    const range: Range = curve.heights.length
      ? [Math.max(least, Math.min(from, window[0])), Math.min(most, Math.max(to, window[1]))]
      : histogram.range;
    const picture = { histogram: run.histogram(name, range), surround: run.histogram(name, scaled(range, 7)), curve };
    return "evaluations" in this.#plan.until ? { ...picture, trace, scatter: run.scatter(name, 1500) } : picture;
  }
}
