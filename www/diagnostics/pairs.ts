// The pairs plot: histograms down the diagonal, and draws below it.

import { across, drawBottomAxis, drawLeftAxis, upwards, variableAxis } from "../plots/axes.ts";
import { drawDivergences } from "../plots/divergences.ts";
import { drawHistogram, NO_CURVE, tallest } from "../plots/histogram.ts";
import { DIVERGENCE_ENTRY, drawLegend } from "../plots/legend.ts";
import { type Box, clipped, type Point, type Surface, specks, stroke } from "../plots/surface.ts";
import type { Inspection } from "./inspection.ts";

const [LEFT, BOTTOM, GAP] = [66, 42, 8];

export function drawPairs(surface: Surface, { pairs }: Inspection): void {
  const { theme, context } = surface;
  const [width, height] = [(surface.width - LEFT) / pairs.length, (surface.height - BOTTOM) / pairs.length];
  pairs.forEach((up, row) => {
    pairs.slice(0, row + 1).forEach((along, column) => {
      const box: Box = {
        left: LEFT + column * width,
        top: row * height + GAP,
        width: width - GAP,
        height: height - GAP,
      };
      const [x, y] = [across(along.histogram.range, box), upwards(up.histogram.range, box)];
      if (row === column) {
        const rise = upwards([0, tallest(up.histogram, NO_CURVE)], box);
        drawHistogram(surface, up.histogram, NO_CURVE, (value, density) => [x(value), rise(density)]);
      } else {
        const place = ([a, b]: Point): Point => [x(a), y(b)];
        stroke(surface, { colour: theme.rule }, () => context.rect(box.left, box.top, box.width, box.height));
        clipped(surface, box, () => {
          const count = up.draws.length;
          specks(surface, theme.accent, count > 500 ? 0.35 : 0.7, 2, [0, count], (at) =>
            place([along.draws[at] ?? 0, up.draws[at] ?? 0]),
          );
          drawDivergences(surface, along.divergent, up.divergent, place, 3);
        });
        if (column === 0) drawLeftAxis(surface, box, variableAxis(up.title, up.histogram.range, y, 45, 2));
      }
      if (row === pairs.length - 1)
        drawBottomAxis(surface, box, variableAxis(along.title, along.histogram.range, x, 80, 2));
    });
  });
  const diverged = pairs[0]?.divergent.length ? [DIVERGENCE_ENTRY] : [];
  drawLegend(surface, "column", [{ text: "draws", mark: "dot", pen: { colour: theme.accent } }, ...diverged]);
}
