// A histogram under its exact curve, standing or on its side.

import { max } from "d3-array";
import type { Histogram, Range } from "../api/index.ts";
import { fill, line, type Pen, type Point, type Surface, through } from "./surface.ts";
import type { Theme } from "./theme.ts";

/** Values in equal cells across a range. */
export interface Curve {
  range: Range;
  heights: ArrayLike<number> & Iterable<number>;
  /** Drawn dashed. */
  unsure: boolean;
}

/** Drawn over a histogram. */
export interface Overlay {
  text: string;
  pen(theme: Theme): Pen;
  /** Unbroken runs of values and their densities. */
  stretches: Point[][];
}

export const NO_CURVE: Curve = { range: [0, 1], heights: [], unsure: false };

/** A height that fits the bars and the curve. It leaves out a thin spike, such as a pole, that would flatten the rest. */
export function tallest(histogram: Histogram | undefined, curve: Curve): number {
  const bars = max(histogram?.heights ?? []) ?? 0;
  const sorted = Float64Array.from(curve.heights).sort();
  const peak = Math.min(sorted.at(-1) ?? 0, Math.max(4 * (sorted.at(-10) ?? 0), bars));
  // The first few draws make wild bars, which would make the axis jump about.
  return peak > 0 && (histogram?.draws ?? 0) < 500 ? 1.3 * peak : Math.max(1.15 * peak, 1.03 * bars) || 1;
}

export function curvePen({ ink }: Theme, { unsure }: Curve): Pen {
  return { colour: ink, width: 1.6, dash: unsure ? [4, 4] : [] };
}

/** `place` turns a value and a density into a point on the canvas. */
export function drawHistogram(
  surface: Surface,
  histogram: Histogram | undefined,
  curve: Curve,
  place: (value: number, density: number) => Point,
  colour = surface.theme.bars,
  alpha = 1,
): void {
  const cell = ([from, to]: Range, count: number, at: number) => from + ((to - from) * at) / count;
  if (histogram) {
    const { range, heights } = histogram;
    const [start, end] = [place(range[0], 0), place(range[1], 0)];
    // Wide bars get a hairline between them.
    const inset = Math.hypot(end[0] - start[0], end[1] - start[1]) / heights.length > 9 ? 0.04 : 0;
    fill(surface, colour, alpha, () => {
      heights.forEach((height, at) => {
        const [from, to] = [cell(range, heights.length, at + inset), cell(range, heights.length, at + 1 - inset)];
        if (height > 0) through(surface, [place(from, 0), place(from, height), place(to, height), place(to, 0)]);
      });
    });
  }
  const points = Array.from(curve.heights, (height, at) =>
    place(cell(curve.range, curve.heights.length, at + 0.5), height),
  );
  line(surface, curvePen(surface.theme, curve), points);
}
