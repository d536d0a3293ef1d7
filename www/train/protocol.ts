// What the Train page and its worker say to each other.

import type {
  Comparison,
  Landscape,
  Likelihood,
  Range,
  SettingValue,
  Stroke,
  Training,
  TrainingProgress,
} from "../api/index.ts";
import type { Size } from "../plots/surface.ts";
import type { View } from "./view.ts";

/** The same painting, all there from the first iteration. */
export function fromTheStart(strokes: readonly Stroke[]): Stroke[] {
  return strokes.map(({ width, points }) => ({ width, points }));
}

/** The training as it now stands, painting included. */
export interface Started {
  training: Training;
  resolved: Record<string, SettingValue>;
  home: readonly Range[];
}

export interface Request {
  iterations: number;
  size: Size;
  view: View;
  /** A past iteration to show. */
  snapshot?: number;
  /** Training is not going on, so there is time for exact figures. */
  resting: boolean;
}

export interface Update {
  progress: TrainingProgress;
  snapshots: number[];
  /** Time ran out before all the iterations were done. */
  behind: boolean;
  /** Each of these is sent only when it has changed. */
  picture?: Picture;
  scores?: Scores;
  /** Text is the reason why the view's ε and steps were refused. */
  comparison?: Comparison | string;
}

export interface Picture {
  landscape: Landscape;
  isDensity: boolean;
  field?: Float64Array;
  data: Float64Array;
  chains: Float64Array;
}

export interface Scores {
  /** Of the model shown. */
  now: Likelihood;
  curve: Likelihood[];
}
