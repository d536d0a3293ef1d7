// The ranges that a plot shows.

import type { Range } from "../api/index.ts";
import type { Size } from "./surface.ts";

/** Beyond this difference in scale, showing two axes in the same units wastes most of the plot. */
const MOST_STRETCH = 3;

/** Whether this is a range wide enough for floating point to fill with pixels. */
export function isDrawable(range: unknown): range is Range {
  if (!Array.isArray(range) || range.length !== 2 || !range.every((end) => typeof end === "number")) return false;
  const [from, to] = range as [number, number];
  return to - from > Math.max(1e-300, 1e-13 * Math.abs(to)) && to - from < 1e302;
}

/** A range this wide is best moved through by ratios. */
export const suitsLogScale = ([low, high]: Range): boolean => low > 0 && high > 20 * low;

export function scaled([from, to]: Range, factor: number, about = (from + to) / 2): Range {
  return [about + (from - about) * factor, about + (to - about) * factor];
}

/** Widens one axis so that circles are round, if the two scales are alike. */
export function withEqualUnits(x: Range, y: Range, { width, height }: Size): [Range, Range] {
  const stretch = (x[1] - x[0]) / width / ((y[1] - y[0]) / height);
  if (Math.max(stretch, 1 / stretch) > MOST_STRETCH || Math.abs(stretch - 1) < 1e-6) return [x, y];
  return stretch > 1 ? [x, scaled(y, stretch)] : [scaled(x, 1 / stretch), y];
}

/** The `previous` range if it still shows `wanted` well enough. */
export function steadied(wanted: Range, previous?: Range): Range {
  if (!previous) return wanted;
  const [from, to] = scaled(wanted, 0.7);
  return from >= previous[0] && to <= previous[1] && 2.5 * (wanted[1] - wanted[0]) > previous[1] - previous[0]
    ? previous
    : wanted;
}

/** The columns and rows of cells about `cell` pixels wide. */
export function gridFor({ width, height }: Size, cell: number): [number, number] {
  const cells = (length: number) => Math.min(512, Math.max(2, Math.round(length / cell)));
  return [cells(width), cells(height)];
}
