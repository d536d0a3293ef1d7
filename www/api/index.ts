// The package `mixwell`. The page's worker uses this same API.

export type {
  Diagnostics,
  ExactSummary,
  Finding,
  Histogram,
  Part,
  Progress,
  Sampler,
  Setting,
  Slider,
  Story,
  Summary,
  TargetDescription,
  Trace,
  Unknown,
} from "../core/mixwell.js";
export { describeTarget, diagnose, init, samplers } from "./core.ts";
export type { Experiment, InputError, Numbers, Range, SamplerChoice } from "./experiment.ts";
export { fromLink, toLink } from "./link.ts";
export { type Landscape, Run } from "./run.ts";
