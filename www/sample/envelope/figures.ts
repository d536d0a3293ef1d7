// The envelope with its accepted and rejected points, and the two samplers' chances of accepting.

import { max, quantile } from "d3-array";
import type { EnvelopeView, Range } from "../../api/index.ts";
import { across, drawBottomAxis, drawLeftAxis, numberAxis, upwards, variableAxis } from "../../plots/axes.ts";
import { drawLegend } from "../../plots/legend.ts";
import {
  type Box,
  clipped,
  dot,
  fill,
  label,
  line,
  type Point,
  type Size,
  type Surface,
  stroke,
  through,
} from "../../plots/surface.ts";
import type { EnvelopeFrame } from "../protocol.ts";

const boxIn = ({ width, height }: Size): Box => ({ left: 52, top: 20, width: width - 62, height: height - 56 });

export function valueAt(pixel: number, size: Size, [from, to]: Range): number {
  const { left, width } = boxIn(size);
  return from + ((to - from) * (pixel - left)) / width;
}

/** Values in equal cells across the box. */
function curve(values: number[], box: Box, range: Range): Point[] {
  const y = upwards(range, box);
  return values.map((value, cell) => [box.left + (box.width * (cell + 0.5)) / values.length, y(value)]);
}

function drawAxis(surface: Surface, box: Box, range: Range, name: string | undefined): void {
  const x = across(range, box);
  drawBottomAxis(
    surface,
    box,
    name ? variableAxis(name, range, x, 70) : numberAxis("p/Mq at the proposal", range, x, 5),
    28,
  );
}

export function drawEnvelope(surface: Surface, view: EnvelopeView, name: string | undefined): void {
  const { context, theme } = surface;
  const box = boxIn(surface);
  // A pole would flatten everything else.
  const tallest = (heights: number[]) =>
    Math.min(max(heights) ?? 0, 4 * (quantile(heights, 0.98) || Number.POSITIVE_INFINITY));
  const heights: Range = [0, 1.06 * Math.max(tallest(view.target), tallest(view.envelope)) || 1];
  const [x, y] = [across(view.range, box), upwards(heights, box)];
  const [targetPen, envelopePen] = [
    { colour: theme.ink, width: 1.6 },
    { colour: theme.chains[0] ?? theme.ink, width: 1.6, dash: [5, 3] },
  ];
  clipped(surface, box, () => {
    const target = curve(view.target, box, heights);
    fill(surface, theme.bars, 0.3, () => through(surface, [[box.left, y(0)], ...target, [box.left + box.width, y(0)]]));
    fill(surface, theme.accent, 0.8, () => {
      for (const [at, height] of view.accepted) {
        context.moveTo(x(at) + 1.6, y(height));
        context.arc(x(at), y(height), 1.6, 0, 2 * Math.PI);
      }
    });
    stroke(surface, { colour: theme.muted }, () => {
      for (const [at, height] of view.rejected) {
        for (const side of [-2, 2]) {
          context.moveTo(x(at) - 2, y(height) - side);
          context.lineTo(x(at) + 2, y(height) + side);
        }
      }
    });
    line(surface, targetPen, target);
    line(surface, envelopePen, curve(view.envelope, box, heights));
  });
  drawLegend(surface, "row", [
    { text: "p", mark: "line", pen: targetPen },
    { text: Number.isFinite(view.bound) ? "Mq" : "q", mark: "line", pen: envelopePen },
    { text: "accepted", mark: "dot", pen: { colour: theme.accent } },
    { text: "× rejected" },
  ]);
  drawAxis(surface, box, view.range, name);
  drawLeftAxis(surface, box, numberAxis(name ? "density" : "share of Mq", heights, y, 4));
}

export function drawAcceptance(surface: Surface, view: EnvelopeFrame, name: string | undefined): void {
  const { theme } = surface;
  const { range, state } = view;
  const box = boxIn(surface);
  const chances: Range = [0, 1.05];
  const [x, y] = [across(range, box), upwards(chances, box)];
  const [rejection, metropolis] = [curve(view.rejection, box, chances), curve(view.metropolis, box, chances)];
  const [rejectionPen, metropolisPen] = [
    { colour: theme.ink, width: 1.5, dash: [4, 3] },
    { colour: theme.accent, width: 2 },
  ];
  fill(surface, theme.bars, 0.3, () => through(surface, [...metropolis, ...rejection.toReversed()]));
  line(surface, metropolisPen, metropolis);
  line(surface, rejectionPen, rejection);
  drawLegend(surface, "row", [
    { text: "rejection", mark: "line", pen: rejectionPen },
    { text: "Metropolis–Hastings", mark: "line", pen: metropolisPen },
  ]);
  drawAxis(surface, box, range, name && `${name}′`);
  drawLeftAxis(surface, box, numberAxis("chance", chances, y, 2));
  const colour = theme.chains[0] ?? theme.ink;
  line(surface, { colour }, [
    [x(state), y(0)],
    [x(state), y(1)],
  ]);
  dot(surface, [x(state), y(0)], 6, colour, theme.paper);
  label(surface, "state", [x(state) + 8, y(0) - 12], { align: "left", colour });
}
