// What can be done on a plot, by pointer or by key.

import type { PanZoom } from "./pan-zoom.ts";
import type { Point } from "./surface.ts";

interface Brush {
  touch(at: Point): void;
  /** Ends the stroke. */
  lift(): void;
  /** Ends it, and leaves out what has not been handed over yet. */
  drop(): void;
}

export interface Gestures {
  panZoom: PanZoom;
  click?: {
    /** What it does, in a few words, such as "starts a chain". */
    effect: string;
    at(point: Point): void;
  };
  /** With a brush, one pointer paints instead of panning. */
  brush?: Brush;
}
