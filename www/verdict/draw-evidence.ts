import { extent } from "d3-array";
import type { Range, SamplerVerdict } from "../api/index.ts";
import { across, drawBottomAxis, drawLeftAxis, upwards, variableAxis } from "../plots/axes.ts";
import { drawLegend, type Entry } from "../plots/legend.ts";
import { clipped, type Drawing, fill, type Pen, type Point, specks, stroke, through } from "../plots/surface.ts";
import type { Theme } from "../plots/theme.ts";

export type Evidence = SamplerVerdict["evidence"][number];
type Series = Evidence["series"][number];

const MARGIN = { left: 54, right: 6, top: 20, bottom: 38 };
const LEGEND_MARKS = { bars: "bar", line: "line", dots: "dot" } as const;

function rangeOf(values: number[], padding: number): Range {
  const [low = 0, high = 1] = extent(values.filter(Number.isFinite));
  const margin = high > low ? padding * (high - low) : Math.abs(low) || 1;
  return [low === 0 && high > low ? 0 : low - margin, high + margin];
}

function penOf(theme: Theme, { isFound, mark }: Series): Pen {
  if (!isFound) return { colour: theme.ink, width: 1.4 };
  return { colour: mark === "bars" ? theme.bars : theme.accent, width: 1.8 };
}

/** The stretches between NaNs. */
function stretches(points: Point[]): Point[][] {
  const found: Point[][] = [[]];
  for (const point of points) {
    if (point.some(Number.isNaN)) found.push([]);
    else found.at(-1)?.push(point);
  }
  return found;
}

export function drawEvidence({ xLabel, yLabel, series }: Evidence): Drawing {
  const [xs, ys] = [series.flatMap(({ x }) => x), series.flatMap(({ y }) => y)];
  // Against a constant, the scale starts from 0, lest noise about the right value look like a fault.
  const isFromZero = series.some(({ mark, isFound }) => mark === "bars" || (mark === "line" && !isFound));
  const [xRange, yRange] = [rangeOf(xs, 0.02), rangeOf(isFromZero ? [0, ...ys] : ys, 0.08)];
  return (surface) => {
    const { context, theme, width, height } = surface;
    const { left, top, right, bottom } = MARGIN;
    const box = { left, top, width: width - left - right, height: height - top - bottom };
    const [x, y] = [across(xRange, box), upwards(yRange, box)];
    clipped(surface, box, () => {
      for (const each of series) {
        const [pen, points] = [penOf(theme, each), each.x.map((value, at): Point => [x(value), y(each.y[at] ?? 0)])];
        if (each.mark === "dots") {
          specks(surface, pen.colour, each.isFound ? 0.8 : 0.35, 2.4, [0, points.length], (at) => points[at] as Point);
        } else if (each.mark === "bars") {
          const span = (points[1]?.[0] ?? 0) - (points[0]?.[0] ?? 0);
          fill(surface, pen.colour, 1, () => {
            for (const [middle, tip] of points) context.rect(middle - span / 2, tip, span, y(0) - tip);
          });
        } else {
          stretches(points).forEach((stretch, at, all) => {
            const colour = all.length > 2 ? (theme.chains[at % theme.chains.length] ?? pen.colour) : pen.colour;
            stroke(surface, { ...pen, colour }, () => through(surface, stretch));
          });
        }
      }
    });
    drawBottomAxis(surface, box, variableAxis(xLabel, xRange, x, 60));
    drawLeftAxis(surface, box, variableAxis(yLabel, yRange, y, 40));
    const entry = (each: Series): Entry => ({
      text: each.label,
      mark: LEGEND_MARKS[each.mark],
      pen: penOf(theme, each),
    });
    if (series.length > 1) drawLegend(surface, "row", series.map(entry));
  };
}
