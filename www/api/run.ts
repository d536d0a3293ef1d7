import type {
  Chances,
  CoreRun,
  EnvelopeView,
  ExactSummary,
  Histogram,
  PairsColumn,
  Portrait,
  Progress,
  Slider,
  Story,
  Summary,
  TargetDescription,
  Trace,
} from "../core/mixwell.js";
import { core } from "./core.ts";
import type { Experiment } from "./experiment.ts";
import { type Landscape, takeLandscape } from "./landscape.ts";
import type { Range } from "./numbers.ts";

/** The chains of one experiment. They advance only when stepped. */
export class Run {
  #run: CoreRun | undefined;

  /** With `derived`, the values that a model defines and `logp` are summarised, plotted and exported like its unknowns. */
  constructor(experiment: Experiment, { derived = false } = {}) {
    this.#run = new (core().CoreRun)(experiment, derived);
  }

  get #core(): CoreRun {
    if (!this.#run) throw new Error("This run has been freed.");
    return this.#run;
  }

  #at(unknown: string): number {
    return this.#core.coordinate(unknown);
  }

  /** Advances every chain by this many iterations, warm-up included, or until the run has made `untilEvaluations`. */
  step(iterations: number, { untilEvaluations = Number.POSITIVE_INFINITY } = {}): void {
    this.#core.step(iterations, untilEvaluations);
  }

  /** The iterations that the next loan of chains may take. 0 means that the next must be made by `step`. */
  lendable(): number {
    return this.#core.lendable();
  }

  /** The chains in this many shares, each of which another worker can move with `travel`. */
  lend(shares: number): Uint8Array[] {
    return this.#core.lend(shares);
  }

  /** Moves a share that any run of the same experiment has lent. This run stays as it was. */
  travel(share: Uint8Array, iterations: number): Uint8Array {
    return this.#core.travel(share, iterations);
  }

  /** Takes in what `travel` made of each share, in order. The result is that of `step(iterations)`. */
  collect(journeys: Uint8Array[], iterations: number): void {
    this.#core.collect(journeys, iterations);
  }

  /**
   * Advances every chain by one iteration, and tells what one did, unless it has diverged. Chains count from 0.
   * The shapes show the two unknowns `axes`, or else the first two.
   */
  watch(chain = 0, axes: readonly string[] = []): Story | undefined {
    const [across = 0, up = 1] = axes.map((name) => this.#at(name));
    return this.#core.watch(chain, across, up);
  }

  /** Each chain's draws of an unknown or a defined value, such as "theta[3]", with warm-up left out. */
  draws(name: string): Float64Array[] {
    return this.#core.draws(name);
  }

  /** With `quick`, the figures come from running statistics, at a cost that does not grow with the run. */
  summary({ quick = false, quantiles = false } = {}): Summary {
    return this.#core.summary(quick, quantiles);
  }

  /** The unknowns, then any derived values. */
  names(): string[] {
    return this.#core.names();
  }

  /** Masses for HMC: 1/s² for a Metropolis sampler's proposal sds, or 1/variance. Undefined if the run has none yet. */
  masses(from: "steps" | "variances"): Float64Array | undefined {
    return this.#core.masses(from);
  }

  /** A variable's part in a pairs plot. With `samplerScale`, a bounded unknown is on its log or logit scale. */
  pairsColumn(name: string, { samplerScale = false } = {}): PairsColumn {
    return this.#core.pairsColumn(this.#at(name), samplerScale);
  }

  /** The largest gap between a marginal distribution function of the draws and the exact one. NaN if either is missing. */
  distance(): number {
    return this.#core.distance();
  }

  /** A variable's trace, histogram, ranks and autocorrelation. */
  portrait(name: string): Portrait {
    return this.#core.portrait(this.#at(name));
  }

  /** The draws of the first 500 iterations after warm-up whose trajectories diverged. */
  divergentDraws(name: string): Float64Array {
    return this.#core.divergentDraws(this.#at(name));
  }

  progress(): Progress {
    return this.#core.progress();
  }

  describe(): TargetDescription {
    return this.#core.describe();
  }

  /** The sliders that the sampler's code declares. */
  samplerSliders(): Slider[] {
    return this.#core.samplerSliders();
  }

  /** The stored draws as UTF-8 CSV. */
  csv(): Uint8Array {
    return this.#core.csv();
  }

  /** Where each chain is now. NaN for one that has diverged. */
  positions(unknown: string): Float64Array {
    return this.#core.positions(this.#at(unknown));
  }

  /** An approximate quantile of the draws, from running statistics. */
  quantile(unknown: string, probability: number): number {
    return this.#core.quantile(this.#at(unknown), probability);
  }

  /** What quadrature made of the target. */
  exact(): ExactSummary {
    return this.#core.exact();
  }

  /** NaN if there is no exact answer. */
  exactQuantile(unknown: string, probability: number): number {
    return this.#core.exactQuantile(this.#at(unknown), probability);
  }

  /** The exact marginal density in equal cells across the range. Empty if there is no exact answer. */
  exactCurve(unknown: string, range: Range, cells: number): Float64Array {
    return this.#core.exactCurve(this.#at(unknown), Float64Array.from(range), cells);
  }

  /** For `rejection` and `independence`: the target under its envelope, recent proposals and both acceptance rates. */
  envelope(range: Range, cells: number): EnvelopeView | undefined {
    return this.#core.envelope(Float64Array.from(range), cells);
  }

  /** In the same cells: the chance that rejection accepts a proposal, and that Metropolis–Hastings does from `state`. */
  chances(range: Range, cells: number, state: number): Chances | undefined {
    return this.#core.chances(Float64Array.from(range), cells, state);
  }

  /** The range worth plotting. */
  window(unknown: string): Range {
    const [from = 0, to = 0] = this.#core.window(this.#at(unknown));
    return [from, to];
  }

  /** Of all draws or, with `now`, of the chains' present positions. Like the next three, it shows warm-up while that lasts. */
  histogram(unknown: string, range: Range, { now = false } = {}): Histogram {
    return this.#core.histogram(this.#at(unknown), Float64Array.from(range), now);
  }

  /** The first eight chains: their last `points` draws or, with `whole`, that many from across the run. */
  trace(unknown: string, points: number, { whole = false } = {}): Trace {
    return this.#core.trace(this.#at(unknown), points, whole);
  }

  /** From lag 0, over the recent draws of the first eight chains. */
  autocorrelation(unknown: string, lastLag: number): Float64Array {
    return this.#core.autocorrelation(this.#at(unknown), lastLag);
  }

  /** Up to `most` draws from across the run. They are the same draws for every unknown. */
  scatter(unknown: string, most: number): Float64Array {
    return this.#core.scatter(this.#at(unknown), most);
  }

  /** The energy of a 2-D target on a grid. */
  landscape(x: Range, y: Range, columns: number, rows: number): Landscape {
    const found = this.#core.landscape(Float64Array.from(x), Float64Array.from(y), columns, rows);
    return takeLandscape(found, { x, y, columns, rows });
  }

  /** Rows of x, y and the two components of ∇log p, on a grid over a 2-D target. */
  gradientField(x: Range, y: Range, columns: number, rows: number): Float64Array {
    return this.#core.gradientField(Float64Array.from(x), Float64Array.from(y), columns, rows);
  }

  /** Releases the run's memory. */
  free(): void {
    this.#run?.free();
    this.#run = undefined;
  }
}
