import type { Numbers } from "./numbers.ts";
import type { TrainedTarget } from "./training.ts";

/** A sampler's kind and its settings. `samplers()` describes each kind's. */
export interface SamplerChoice {
  kind: string;
  [setting: string]: string | number | Numbers | undefined;
}

/** Everything that decides a run's draws. */
export interface Experiment {
  /** Text in the formula language, or a trained model from `trainer.target()`. */
  target: string | TrainedTarget;
  data?: Record<string, Numbers>;
  sliders?: Record<string, number>;
  sampler: SamplerChoice;
  /** 4 when left out. */
  chains?: number;
  /** 1000 when left out. */
  warmup?: number;
  /** A 32-bit unsigned integer; 1 when left out. */
  seed?: number;
  /** One point per chain, or one for all. Scattered when left out. */
  start?: readonly Numbers[];
}

/** A link can hold anything here. What is neither text nor an object is left for the core to refuse. */
export function isTrained(target: Experiment["target"]): target is TrainedTarget {
  return typeof target === "object" && target !== null;
}

/** What bad input throws. In typed text it has a place, counted in characters from 1. */
export interface InputError extends Error {
  line?: number;
  column?: number;
  length?: number;
  /** The field whose text is at fault, such as "code" for the sampler's. It is left out for the target. */
  field?: string;
}
