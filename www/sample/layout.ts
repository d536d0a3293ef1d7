// Where the parts of the main figure go. The worker uses this too, to size the landscape.

import type { Range } from "../api/index.ts";
import type { Box, Size } from "../plots/surface.ts";
import { withEqualUnits } from "../plots/window.ts";

export interface Layout {
  window: readonly Range[];
  /** The landscape in 2-D, and the histogram in 1-D. */
  plot: Box;
  /** In 2-D, the room for each marginal histogram. In 1-D, for the lane in which the chains move. */
  band: number;
}

export const GAP = 6;
const [LEFT, BOTTOM, EDGE, LEGEND] = [54, 44, 8, 20];

export function layOut({ width, height }: Size, window: readonly Range[]): Layout {
  const band = Math.round(Math.min(84, 0.15 * Math.min(width, height)));
  const box = (top: number, right: number, bottom: number): Box => ({
    left: LEFT,
    top,
    width: Math.max(20, width - LEFT - right),
    height: Math.max(20, height - top - bottom),
  });
  const [x, y] = window;
  if (!x || !y) return { window, band, plot: box(LEGEND, EDGE, BOTTOM + band + GAP) };
  const plot = box(band + GAP, band + GAP, BOTTOM);
  return { window: withEqualUnits(x, y, plot), plot, band };
}
