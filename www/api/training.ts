import type { Numbers } from "./numbers.ts";

/** Painted data, on a canvas of about [−3, 3]². Its density is uniform along its length, and blurred. */
export interface Stroke {
  /** The sd of the blur, from 0.01 to 3. */
  width: number;
  /** x₁, y₁, x₂, y₂, … One point makes a dot. */
  points: Numbers;
  /** The iteration at which it joins the data; 0 when left out. */
  at?: number;
}

export type SettingValue = number | string | boolean | Numbers;

/** A network's shape and weights, with the normal term and the data's units. */
export type Model = Record<string, SettingValue>;

/** Everything that decides a training. It has exactly one of `dataset`, `data` and `strokes`. */
export interface Training {
  dataset?: string;
  /** The size of a built-in data set; 100,000 when left out. */
  points?: number;
  /** In any units. */
  data?: { x: Numbers; y: Numbers };
  strokes?: readonly Stroke[];
  /** "best" when left out. */
  recipe?: string;
  /** A 32-bit unsigned integer; 1 when left out. */
  seed?: number;
  /** A student's own sampler step, which sets `x`. It replaces the Langevin or MALA step. */
  code?: string;
  /** A student's own loss, as a formula in the vectors `f_data` and `f_model`. */
  loss?: string;
  /** A model to go on from, as `Trainer.load` sets it. */
  resume?: { iteration: number; model: Model };
  /** Overrides of the recipe. `trainingOptions()` describes them. */
  [setting: string]: unknown;
}

/** A trained model as the target of a run. Without `model`, the run replays the training first. */
export interface TrainedTarget {
  training: Training;
  iterations: number;
  model?: Model;
  /** The engine that trained it. Another may not replay the same weights. */
  engine?: number;
}

/** Unadjusted Langevin steps x′ = x + (ε/2)∇f + √ε ξ from N(μ, σ²I), in standardised units. */
export interface ShortRun {
  /** ε; the training's `step` when left out. */
  step?: number;
  /** When left out, as in training if that uses fresh chains, and else 300. */
  steps?: number;
}
