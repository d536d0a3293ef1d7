// What the Sample page and its worker say to each other.

import type {
  Chances,
  EnvelopeView,
  ExactSummary,
  Experiment,
  Histogram,
  Landscape,
  Progress,
  Range,
  Slider,
  Story,
  Summary,
  TargetDescription,
  Trace,
  Vocabulary,
} from "../api/index.ts";
import type { Focus, Inspection } from "../diagnostics/inspection.ts";
import type { Size } from "../plots/surface.ts";

/** Up to this many chains have colours, trails and traces of their own. More are a cloud. */
export const NAMED_CHAINS = 8;

/** The name of a worker that may begin with a small part of the core. */
export const STARTER = "starter";

/** What the plots need to show. Lists hold one entry for each plotted unknown. */
export interface Outlook {
  /** The unknowns chosen for the main plot. */
  axes?: readonly string[];
  /** What the diagnostic plots show, while they are in view. */
  focus?: Focus;
  /** The main plot's canvas. */
  size: Size;
  /** Where the student has panned or zoomed to. */
  window?: readonly Range[];
  field: boolean;
  wholeTrace: boolean;
  /** Where the student has put the state on the acceptance plot. */
  state?: number;
  /** Warm-up is run at full speed and not shown. */
  skipWarmup: boolean;
}

export interface Advance {
  iterations: number;
  /** Run what is left of warm-up first. */
  finishWarmup?: boolean;
  /** The chain whose last iteration is to be told. */
  watch?: number;
  /** Whether the figures are needed now, even if they were sent a moment ago. */
  figures?: boolean;
}

/** The parts of the main plot that change only with the window. */
export interface Backdrop {
  names: string[];
  home: readonly Range[];
  window: readonly Range[];
  curves: Float64Array[];
  landscape?: Landscape;
  field?: Float64Array;
}

export interface Figures {
  summary: Summary;
  autocorrelations: Float64Array[];
  /** The target's own, at the probabilities of the summary's. */
  exactQuantiles: number[][];
  /** The plotted unknowns' draws where trajectories diverged. */
  divergent: Float64Array[];
  inspection?: Inspection;
}

export const QUANTILES = [0.05, 0.5, 0.95];

/** One unknown, or two: the chosen ones if there is a choice and it fits. */
export function plottedNames({ unknowns }: TargetDescription, axes: readonly string[] = []): string[] {
  const names = unknowns.map(({ name }) => name);
  return names.length > 2 && axes.length === 2 && axes.every((name) => names.includes(name))
    ? [...axes]
    : names.slice(0, 2);
}

export type EnvelopeFrame = EnvelopeView & Chances;

export interface Frame {
  progress: Progress;
  positions: Float64Array[];
  scatter: Float64Array[];
  histograms: Histogram[];
  /** The histograms are of where the chains are now, not of all their draws. */
  histogramsAreNow: boolean;
  traces: Trace[];
  trails: Trace[];
  envelope?: EnvelopeFrame;
}

export interface Update {
  frame: Frame;
  /** Time ran out before all the iterations were done. */
  behind: boolean;
  story?: Story;
  backdrop?: Backdrop;
  figures?: Figures;
}

export interface Started {
  experiment: Experiment;
  target: TargetDescription;
  exact: ExactSummary;
  /** Where the chains began, if they are few. */
  starts: number[][];
  /** The unknowns, the values derived from them, and logp. */
  names: string[];
  /** What the sampler's code declares, and what it can use. */
  codeSliders: Slider[];
  vocabulary?: Vocabulary;
}
