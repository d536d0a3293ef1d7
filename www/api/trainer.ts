import type { CoreTrainer, Likelihood, TrainingOptions, TrainingProgress } from "../core/mixwell.js";
import { core } from "./core.ts";
import { ENGINE } from "./engine.ts";
import { type Landscape, takeLandscape } from "./landscape.ts";
import type { Numbers, Range } from "./numbers.ts";
import type { SettingValue, ShortRun, Stroke, TrainedTarget, Training } from "./training.ts";

export interface Comparison {
  /** A chain that flew off is NaN. */
  langevin: Float64Array;
  grid: Float64Array;
  /** The total variation between their histograms: the share of draws that would have to change cells. */
  distance: number;
  /** The same between two grid samples: what chance alone gives. */
  baseline: number;
  /** Langevin chains that flew off. */
  diverged: number;
}

/** The recipes, the data sets and a description of every setting. */
export function trainingOptions(): TrainingOptions {
  return core().trainingOptions();
}

/** An energy-based model and its training. Points are x₁, y₁, x₂, y₂, … in the data's units. */
export class Trainer {
  #trainer: CoreTrainer | undefined;

  constructor(training: Training) {
    this.#trainer = new (core().CoreTrainer)(training);
  }

  /** From the text that `save` gave. It shows that model, and can go on training it. */
  static load(text: string): Trainer {
    let file: unknown;
    try {
      file = JSON.parse(text);
    } catch {
      throw new Error("This is not a Mixwell weights file, or it is damaged or cut short: it is not valid JSON.");
    }
    return new Trainer(core().trainingOfFile(file));
  }

  get #core(): CoreTrainer {
    if (!this.#trainer) throw new Error("This trainer has been freed.");
    return this.#trainer;
  }

  /** Trains for this many iterations. It does nothing once training has stopped. An error in `code` stops it, and is thrown. */
  step(iterations: number): void {
    this.#core.step(iterations);
  }

  /** Adds a stroke from the current iteration on, and keeps the model. The trainer must have `strokes`, if only `[]`. */
  paint(stroke: Omit<Stroke, "at">): void {
    this.#core.paint(stroke);
  }

  /** What was given, and what has been painted since. A new trainer replays it bit for bit. */
  settings(): Training {
    return this.#core.settings();
  }

  /** Every setting's value, whether it was given or comes from the recipe or the data. */
  resolved(): Record<string, SettingValue> {
    return this.#core.resolved();
  }

  progress(): TrainingProgress {
    return this.#core.progress();
  }

  /** The iterations that can be shown, in order. The last is the latest. They thin as training goes on. */
  snapshots(): number[] {
    return Array.from(this.#core.snapshots());
  }

  /** Points the calls below, up to `save`, at a snapshot, or with no argument at the latest model again. */
  show(iteration?: number): void {
    this.#core.show(iteration);
  }

  /** The normalised log-density at each point. */
  logDensity(points: Numbers): Float64Array {
    return this.#core.logDensity(points);
  }

  /** With `quick`, from a coarser grid and at most 4,000 points of each set. */
  likelihood({ quick = false } = {}): Likelihood {
    return this.#core.likelihood(quick);
  }

  /** New draws at each call. A Langevin chain that flew off is NaN. */
  sample(count: number, method: "grid" | "langevin" = "grid", options?: ShortRun): Float64Array {
    return this.#core.sample(count, method, options);
  }

  /** Langevin against the grid, with the same random numbers at each call. */
  compare(count: number, options?: ShortRun): Comparison {
    const found = this.#core.compare(count, options);
    const { langevin, grid, distance, baseline, diverged } = found;
    found.free();
    return { langevin, grid, distance, baseline, diverged };
  }

  /** With `density`, `energy` and `levels` hold p over its highest value in the window instead. */
  landscape(x: Range, y: Range, columns: number, rows: number, { density = false } = {}): Landscape {
    const found = this.#core.landscape(Float64Array.from(x), Float64Array.from(y), columns, rows, density);
    return takeLandscape(found, { x, y, columns, rows });
  }

  /** Rows of x, y and the two components of ∇log p, on a grid. */
  gradientField(x: Range, y: Range, columns: number, rows: number): Float64Array {
    return this.#core.gradientField(Float64Array.from(x), Float64Array.from(y), columns, rows);
  }

  /** The model as a run's `target`. A `compact` one, for links, leaves the weights out. */
  target({ compact = false } = {}): TrainedTarget {
    return { ...this.#core.target(compact), engine: ENGINE };
  }

  /** The text of a weights file. It holds the data too, so that training can go on. */
  save(): string {
    return JSON.stringify(this.#core.save());
  }

  /** A fair sample of up to `most` training points. */
  data(most: number): Float64Array {
    return this.#core.data(most);
  }

  /** The model's samples in the latest iteration. */
  chains(): Float64Array {
    return this.#core.chains();
  }

  /** The ranges worth plotting. They do not change during training. */
  window(): { x: Range; y: Range } {
    const [left = 0, right = 0, bottom = 0, top = 0] = this.#core.window();
    return { x: [left, right], y: [bottom, top] };
  }

  /** Releases the trainer's memory. */
  free(): void {
    this.#trainer?.free();
    this.#trainer = undefined;
  }
}
