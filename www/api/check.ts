// Judges a student's own sampler. docs/checker.md explains how.

import type { SamplerVerdict } from "../core/mixwell.js";
import { core } from "./core.ts";
import type { Experiment, SamplerChoice } from "./experiment.ts";
import type { Range } from "./numbers.ts";

/** A range, or one for each element of a vector. The length `"dim"` gives one element for each unknown. */
export type GivenInput = Range | { range: Range; length?: number | "dim"; integer?: boolean };

export interface SamplerQuestion extends Pick<Experiment, "data" | "sliders" | "seed"> {
  /** One iteration, as for the sampler `custom`. */
  code: string;
  /** Gibbs code needs a `target`. */
  kind?: "custom" | "gibbs";
  /** Asks only whether one step has this sampler's law. A setting may be a formula of the `given` inputs. */
  against?: SamplerChoice;
  /** Inputs that the code, `against` and `target` may read, and that the checker varies. */
  given?: Record<string, GivenInput>;
  /** Checks on this target alone. Without `against`, it has one or two unknowns. */
  target?: string;
  /** Functions that the code may not call. */
  forbid?: readonly string[];
}

/**
 * Whether the code keeps targets' distributions and explores them. It takes about a second, so a page should call it in
 * a worker. Code that cannot be read or run throws an error with its line.
 */
export function checkSampler(question: SamplerQuestion): SamplerVerdict {
  return core().checkSampler(question);
}
