// The energy landscape: its colours, contours, gradient field and colour bar.

import { quantile } from "d3-array";
import type { Landscape } from "../api/index.ts";
import { plain } from "../ui/format.ts";
import type { Scale } from "./axes.ts";
import { arrow, type Box, label, line, type Surface, stroke } from "./surface.ts";
import type { Theme } from "./theme.ts";

const SHADES = 256;
const FAINTEST_ENERGY = 14;
const FIELD_ARROW_PIXELS = 22;

/** From 0 to 1. On this scale the shade of a normal changes evenly with distance. */
const shade = (energy: number) => Math.min(1, Math.sqrt(energy / FAINTEST_ENERGY));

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

function image({ energy, columns, rows }: Landscape, theme: Theme): HTMLCanvasElement {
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
export function drawLandscape(surface: Surface, landscape: Landscape, x: Scale, y: Scale): void {
  const { context, theme } = surface;
  const [left, bottom] = [x(landscape.x[0]), y(landscape.y[0])];
  const [width, height] = [x(landscape.x[1]) - left, bottom - y(landscape.y[1])];
  context.drawImage(image(landscape, theme), left, bottom - height, width, height);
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
export function drawField(
  surface: Surface,
  rows: Float64Array,
  x: Scale,
  y: Scale,
  pixelsPerUnit: [number, number],
): void {
  const arrows = Array.from({ length: rows.length / 4 }, (_, row) => {
    const [atX = 0, atY = 0, slopeX = 0, slopeY = 0] = rows.subarray(4 * row);
    const [dx, dy] = [slopeX * pixelsPerUnit[0], -slopeY * pixelsPerUnit[1]];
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

/** Ticks mark the contours. */
export function drawColourBar(
  surface: Surface,
  { left, top, width, height }: Box,
  levels: Float32Array,
  title: string,
): void {
  surface.context.drawImage(ramp(surface.theme).canvas, left, top, width, height);
  label(surface, title, [left - 7, top + height / 2], { align: "right" });
  for (const level of [0, ...levels]) {
    const x = left + width * shade(level);
    line(surface, { colour: surface.theme.muted }, [
      [x, top],
      [x, top + height + 2],
    ]);
    label(surface, plain(level), [x, top + height + 10], { font: "10px system-ui, sans-serif" });
  }
}
