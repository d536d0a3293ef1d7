// Phrases that the plots' descriptions share.

import { extent, maxIndex } from "d3-array";
import type { Histogram, Range, Trace } from "../api/index.ts";
import { amount, percent, plain, roughly, toError } from "../ui/format.ts";

/** Those that are there, each with its full stop. */
export function sentences(...all: (string | false | undefined)[]): string {
  return all
    .filter(Boolean)
    .map((sentence) => `${sentence}.`)
    .join(" ");
}

/** With as many digits as the eye could read off an axis with this range. */
export const readOff = (value: number, [from, to]: Range): string => toError(value, (to - from) / 50);

export const spanOf = (range: Range): string => `from ${readOff(range[0], range)} to ${readOff(range[1], range)}`;

export function extentOf(values: Iterable<number>): string {
  const [low, high] = extent(values, (value) => (Number.isFinite(value) ? value : undefined));
  if (low === undefined) return "with no finite value";
  return low === high ? `at ${plain(low)}` : spanOf([low, high]);
}

export function windowOf(names: readonly string[], window: readonly Range[]): string {
  return window.map((range, axis) => `${names[axis]} ${spanOf(range)}`).join(" and ");
}

/** The middle of the tallest of some equal cells across a range. */
export function peakOf({ range, heights }: { range: Range; heights: ArrayLike<number> & Iterable<number> }): string {
  return readOff(range[0] + ((range[1] - range[0]) * (maxIndex(heights) + 0.5)) / heights.length, range);
}

export function barsOf(histogram: Histogram): string {
  const { draws, outside } = histogram;
  if (draws === 0) return "no values yet";
  const tallest = outside < 1 ? `, with the tallest bar at ${peakOf(histogram)}` : "";
  return `${amount(draws)} values${tallest}${outside >= 0.005 ? ` and ${percent(outside)} off the plot` : ""}`;
}

export const chainsOf = ({ chains }: Trace): string =>
  chains.map((values, chain) => `chain ${chain + 1} ${extentOf(values)}`).join(", ");

export function correlationsOf(series: ArrayLike<number>): string {
  const known = [1, 5, 20].filter((lag) => Number.isFinite(series[lag]));
  return known.map((lag) => `${toError(series[lag] as number, 0.01)} at lag ${lag}`).join(", ") || "not known yet";
}

const MOST_POINTS = 5;

/** A few points along a curve, with both its ends. */
export function courseOf(points: readonly (readonly [number, number])[]): string {
  const finite = points.filter((point) => point.every(Number.isFinite));
  const gap = Math.max(1, (finite.length - 1) / (MOST_POINTS - 1));
  const chosen = finite.slice(0, MOST_POINTS).map((point, at) => finite[Math.round(at * gap)] ?? point);
  return chosen.map(([x, y]) => `${roughly(y, 3)} at ${roughly(x, 4)}`).join(", ") || "no points";
}
