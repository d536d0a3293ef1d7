// The energy landscape: its colours, contours, gradient field and colour bar.

import { quantile } from "d3-array";
import type { Landscape, Range } from "../api/index.ts";
import { plain } from "../ui/format.ts";
import { across, drawBottomAxis, drawLeftAxis, type Scale, upwards, variableAxis } from "./axes.ts";
import { arrow, type Box, clipped, fill, label, line, type Surface, stroke } from "./surface.ts";
import type { Theme } from "./theme.ts";

const SHADES = 256;
const FAINTEST_ENERGY = 14;
const FIELD_ARROW_PIXELS = 22;

/** Where a landscape's value lies on the colour ramp: 0 is deepest and 1 faintest. */
type Shading = (value: number) => number;

/** The shade of a normal then changes evenly with distance. */
export const BY_ENERGY: Shading = (energy) => Math.min(1, Math.sqrt(energy / FAINTEST_ENERGY));
export const BY_DENSITY: Shading = (share) => 1 - share;

function scratch(width: number, height: number): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
}

const ramps = new WeakMap<Theme, CanvasRenderingContext2D>();

/** Equal steps in Oklab, which look equal. */
function ramp(theme: Theme): CanvasRenderingContext2D {
  const context = ramps.get(theme) ?? scratch(SHADES, 1);
  for (let at = 0; at < SHADES && !ramps.has(theme); at++) {
    context.fillStyle = `color-mix(in oklab, ${theme.highEnergy} ${(100 * at) / (SHADES - 1)}%, ${theme.lowEnergy})`;
    context.fillRect(at, 0, 1, 1);
  }
  ramps.set(theme, context);
  return context;
}

function image({ energy, columns, rows }: Landscape, theme: Theme, shade: Shading): HTMLCanvasElement {
  const colours = new Uint32Array(ramp(theme).getImageData(0, 0, SHADES, 1).data.buffer);
  const context = scratch(columns, rows);
  const picture = context.createImageData(columns, rows);
  const pixels = new Uint32Array(picture.data.buffer);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const level = Math.round((SHADES - 1) * shade(energy[row * columns + column] ?? 0));
      pixels[(rows - 1 - row) * columns + column] = colours[level] ?? 0;
    }
  }
  context.putImageData(picture, 0, 0);
  return context.canvas;
}

/** The landscape is placed by its own ranges, so it follows a drag before the new one has arrived. */
function drawLandscape(surface: Surface, landscape: Landscape, x: Scale, y: Scale, shade: Shading): void {
  const { context, theme } = surface;
  const [left, bottom] = [x(landscape.x[0]), y(landscape.y[0])];
  const [width, height] = [x(landscape.x[1]) - left, bottom - y(landscape.y[1])];
  context.drawImage(image(landscape, theme, shade), left, bottom - height, width, height);
  const ends = landscape.contours;
  stroke(surface, { colour: theme.contour }, () => {
    for (let at = 0; at < ends.length; at += 2) {
      context[at % 4 === 0 ? "moveTo" : "lineTo"](
        left + width * (ends[at] ?? 0),
        bottom - height * (ends[at + 1] ?? 0),
      );
    }
  });
}

/** Arrows point the way the drift goes. Their length grows with the gradient, up to a limit. */
function drawField(surface: Surface, rows: Float64Array, [xRange, yRange]: [Range, Range], plot: Box): void {
  const [x, y] = [across(xRange, plot), upwards(yRange, plot)];
  const arrows = Array.from({ length: rows.length / 4 }, (_, row) => {
    const [atX = 0, atY = 0, slopeX = 0, slopeY = 0] = rows.subarray(4 * row);
    const [dx, dy] = [
      (slopeX * plot.width) / (xRange[1] - xRange[0]),
      (-slopeY * plot.height) / (yRange[1] - yRange[0]),
    ];
    return { left: x(atX), top: y(atY), dx, dy, size: Math.hypot(dx, dy) };
  });
  const typical = quantile(arrows, 0.35, ({ size }) => size) ?? 0;
  stroke(surface, { colour: surface.theme.ink, alpha: 0.42 }, () => {
    for (const { left, top, dx, dy, size } of arrows) {
      const half = FIELD_ARROW_PIXELS / 2 / Math.hypot(size, typical);
      arrow(surface, [left - half * dx, top - half * dy], [left + half * dx, top + half * dy], 4);
    }
  });
}

/** In the bottom right corner. */
export function drawColourBar(surface: Surface, title: string, ticks: Iterable<number>, shade: Shading): void {
  const [width, height] = [Math.min(140, 0.3 * surface.width), 7];
  const [left, top] = [surface.width - width - 12, surface.height - 22];
  surface.context.drawImage(ramp(surface.theme).canvas, left, top, width, height);
  label(surface, title, [left - 7, top + height / 2], { align: "right" });
  for (const level of ticks) {
    const x = left + width * shade(level);
    line(surface, { colour: surface.theme.muted }, [
      [x, top],
      [x, top + height + 2],
    ]);
    label(surface, plain(level), [x, top + height + 10], { font: `${width < 120 ? 10 : 11}px system-ui, sans-serif` });
  }
}

interface Ground {
  names: string[];
  landscape?: Landscape;
  field?: Float64Array;
  shade: Shading;
}

/** Everything under the points of a 2-D plot: the landscape, the field and the axes. */
export function drawGround(
  surface: Surface,
  plot: Box,
  window: [Range, Range],
  { names, landscape, field, shade }: Ground,
): void {
  const [x, y] = [across(window[0], plot), upwards(window[1], plot)];
  fill(surface, surface.theme.highEnergy, 1, () => surface.context.rect(plot.left, plot.top, plot.width, plot.height));
  clipped(surface, plot, () => {
    if (landscape) drawLandscape(surface, landscape, x, y, shade);
    if (field) drawField(surface, field, window, plot);
  });
  // On a narrow screen the title moves aside for the colour bar.
  drawBottomAxis(surface, plot, variableAxis(names[0] ?? "", window[0], x, 80), 30, surface.width < 520 ? 0.3 : 0.5);
  drawLeftAxis(surface, plot, variableAxis(names[1] ?? "", window[1], y, 70));
}
