// The small histograms that comparisons and sweeps set side by side.

import { max, min, sum } from "d3-array";
import type { Histogram, Range } from "../../api/index.ts";
import { across, type Scale, upwards } from "../../plots/axes.ts";
import { drawHistogram, NO_CURVE, tallest } from "../../plots/histogram.ts";
import { type Box, clipped, label, type Point, type Surface } from "../../plots/surface.ts";

import type { Result } from "./study.ts";
import type { Outcome, Picture } from "./trial.ts";

/** How far below its top a picture on a log axis reaches. */
export const LOG_DECADES = 4;

export function unionOf(pictures: Picture[]): Range {
  return [
    min(pictures, ({ histogram }) => histogram.range[0]) ?? 0,
    max(pictures, ({ histogram }) => histogram.range[1]) ?? 1,
  ];
}

export const heightOf = (pictures: Picture[]): number =>
  max(pictures, ({ histogram, curve }) => tallest(histogram, curve)) ?? 1;

/** Effective draws of the worst unknown for every 1,000 evaluations. */
export const efficiencyOf = ({ worst, cost }: Outcome): number => (1000 * worst.ess) / cost;

function shareBeyond({ range, heights }: Histogram, [from, to]: Range): number {
  const width = (range[1] - range[0]) / heights.length;
  const overlap = (left: number) => Math.max(0, Math.min(to, left + width) - Math.max(from, left));
  return 1 - sum(heights, (height, at) => height * overlap(range[0] + at * width));
}

/** Returns its horizontal scale. */
export function drawPicture(
  surface: Surface,
  box: Box,
  { histogram, surround, curve }: Picture,
  [range, top]: [Range, number],
  colour?: string,
  isLog = false,
): Scale {
  const [x, height] = [across(range, box), upwards(isLog ? [-LOG_DECADES, 0] : [0, 1], box)];
  const y = (density: number) => height(isLog ? Math.max(-LOG_DECADES - 1, Math.log10(density / top)) : density / top);
  const place = (value: number, density: number): Point => [x(value), y(density)];
  const [from, to] = histogram.range.map(x) as [number, number];
  const sides = [
    { ...box, width: from - box.left },
    { ...box, left: to, width: box.left + box.width - to },
  ];
  for (const side of sides.filter(({ width }) => width > 0)) {
    clipped(surface, side, () => drawHistogram(surface, surround, NO_CURVE, place, colour, colour ? 0.5 : 1));
  }
  clipped(surface, box, () => drawHistogram(surface, histogram, curve, place, colour, colour ? 0.5 : 1));
  const off = Math.min(histogram.outside, shareBeyond(surround, range));
  if (off >= 0.02 && box.width > 200)
    label(surface, `${(100 * off).toFixed(0)}% off the plot`, [box.left + box.width, box.top + 7], { align: "right" });
  return x;
}

/** Why a run has no picture. */
export const absenceOf = ({ done, problem }: Result): string =>
  problem ? "refused" : done === 1 ? "no draws" : "not run yet";

export function drawAbsence(surface: Surface, box: Box, result: Result): void {
  label(surface, absenceOf(result), [box.left + box.width / 2, box.top + box.height / 2]);
}
