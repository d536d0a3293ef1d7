// A scene's picture, by the same code as the main plot.

import type { Range } from "../../api/index.ts";
import { across, upwards } from "../../plots/axes.ts";
import { drawCut } from "../../plots/crowds.ts";
import { drawDivergences } from "../../plots/divergences.ts";
import { drawHistogram, tallest } from "../../plots/histogram.ts";
import { BY_ENERGY, drawGround } from "../../plots/landscape.ts";
import { drawStory } from "../../plots/story.ts";
import { type Box, line, type Point, type Surface, specks } from "../../plots/surface.ts";
import { chainColour } from "../../plots/theme.ts";
import type { Sketch } from "./worker.ts";

export function drawSketch(surface: Surface, { window, story, line: flat, plane, traces }: Sketch): void {
  const { width, height, theme } = surface;
  const box: Box = { left: 0, top: 0, width, height };
  const [xRange = [0, 1], yRange = [0, 1]] = window;
  const x = across(xRange, box);
  // A population is shown with its weights, before it moves.
  const told = story?.isOfAll ? 1 : (story?.parts.length ?? 0);
  if (flat) {
    const y = upwards([0, tallest(flat.histogram, flat.curve)], box);
    const place = (value: number, density: number): Point => [x(value), y(density)];
    drawHistogram(surface, flat.histogram, flat.curve, place);
    if (story?.parts[0]?.shape === "level") drawCut(surface, story, told, flat.curve, place, chainColour(theme, 0));
    else if (story) drawStory(surface, story, told, ([value, rise]) => [x(value), (0.9 - 0.8 * rise) * height], true);
  }
  if (plane) {
    const y = upwards(yRange, box);
    const place = ([a, b]: Point): Point => [x(a), y(b)];
    const [[xs = [], ys = []], [lostXs = [], lostYs = []]] = [plane.draws, plane.divergent];
    // The axes fall outside the canvas.
    drawGround(surface, box, [xRange, yRange] as [Range, Range], { names: [], ...plane, shade: BY_ENERGY });
    specks(surface, theme.ink, 0.6, xs.length > 250 ? 1.6 : 2.4, [0, xs.length], (at) =>
      place([xs[at] ?? 0, ys[at] ?? 0]),
    );
    drawDivergences(surface, lostXs.slice(0, 25), lostYs.slice(0, 25), place);
    if (story) drawStory(surface, story, told, place, false);
  }
  const y = upwards([-3.2, 3.2], box);
  for (const [at, trace] of [...(traces ?? []).entries()].reverse()) {
    const points = trace.map((value, step): Point => [(width * step) / (trace.length - 1), y(value)]);
    line(surface, { colour: chainColour(theme, at), width: at ? 1 : 2.2, alpha: at ? 0.7 : 1 }, points);
  }
}
