// What a plot is drawn on, and the few strokes that all plots share.

import type { Theme } from "./theme.ts";

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Size {
  left: number;
  top: number;
}

export type Point = readonly [number, number];

/** The part of a canvas that `svg.ts` can stand in for. A drawing that keeps to it can be exported. */
export interface Context
  extends Pick<
    CanvasRenderingContext2D,
    | ("beginPath" | "closePath" | "moveTo" | "lineTo" | "rect" | "arc" | "fillRect")
    | ("save" | "restore" | "translate" | "rotate" | "setLineDash" | "measureText")
    | ("lineWidth" | "lineCap" | "lineJoin" | "globalAlpha" | "font" | "textAlign" | "textBaseline")
  > {
  fillStyle: string;
  strokeStyle: string;
  fill(): void;
  stroke(): void;
  clip(): void;
  fillText(text: string, x: number, y: number): void;
  drawImage(image: HTMLCanvasElement, x: number, y: number, width: number, height: number): void;
}

/** Lengths are in CSS pixels, whatever the screen's density. */
export interface Surface extends Size {
  context: Context;
  density: number;
  theme: Theme;
  /** Set while the drawing is exported as SVG. */
  isVector?: boolean;
}

export type Drawing = (surface: Surface) => void;

export function paint(canvas: HTMLCanvasElement, size: Size, density: number, theme: Theme, drawing: Drawing): void {
  const [width, height] = [Math.round(size.width * density), Math.round(size.height * density)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d", { alpha: false });
  if (!context || width === 0 || height === 0) return;
  context.setTransform(density, 0, 0, density, 0, 0);
  drawOn({ width: size.width, height: size.height, context: context as Context, density, theme }, drawing);
}

export function drawOn(surface: Surface, drawing: Drawing): void {
  const { context, width, height, theme } = surface;
  context.fillStyle = theme.paper;
  context.fillRect(0, 0, width + 1, height + 1);
  context.lineJoin = context.lineCap = "round";
  drawing(surface);
}

export function clipped({ context }: Surface, box: Box, draw: () => void): void {
  context.save();
  context.beginPath();
  context.rect(box.left, box.top, box.width, box.height);
  context.clip();
  draw();
  context.restore();
}

/** Draws into one part of a surface, as if that were the whole. */
export function panel(surface: Surface, { left, top, width, height }: Box, drawing: Drawing): void {
  surface.context.save();
  surface.context.translate(left, top);
  drawing({ ...surface, width, height });
  surface.context.restore();
}

export interface Pen {
  colour: string;
  width?: number;
  alpha?: number;
  dash?: number[];
}

/** Strokes whatever `trace` adds to the path. */
export function stroke(
  { context }: Surface,
  { colour, width = 1, alpha = 1, dash = [] }: Pen,
  trace: () => void,
): void {
  context.beginPath();
  trace();
  Object.assign(context, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha });
  context.setLineDash(dash);
  context.stroke();
  context.globalAlpha = 1;
}

export function fill({ context }: Surface, colour: string, alpha: number, trace: () => void): void {
  context.beginPath();
  trace();
  Object.assign(context, { fillStyle: colour, globalAlpha: alpha });
  context.fill();
  context.globalAlpha = 1;
}

/** Adds a line through the points to the path. The canvas skips any that are NaN. */
export function through({ context }: Surface, points: readonly Point[]): void {
  points.forEach(([x, y], at) => void (at === 0 ? context.moveTo(x, y) : context.lineTo(x, y)));
}

export function line(surface: Surface, pen: Pen, points: readonly Point[]): void {
  stroke(surface, pen, () => through(surface, points));
}

/** Adds an arrow to the path. */
export function arrow(surface: Surface, from: Point, to: Point, head: number): void {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const share = Math.min(0.6, head / Math.hypot(dx, dy));
  const barb = (side: number): Point => [to[0] - share * (dx + side * dy), to[1] - share * (dy - side * dx)];
  through(surface, [from, to]);
  through(surface, [barb(0.5), to, barb(-0.5)]);
}

export function dot(surface: Surface, [x, y]: Point, radius: number, colour: string, rim?: string): void {
  const circle = () => surface.context.arc(x, y, radius, 0, 2 * Math.PI);
  fill(surface, colour, 1, circle);
  if (rim) stroke(surface, { colour: rim, width: 1.5 }, circle);
}

interface Lettering {
  align?: CanvasTextAlign;
  baseline?: CanvasTextBaseline;
  colour?: string;
  font?: string;
  /** Reads upwards. */
  turned?: boolean;
}

export const SMALL_FONT = "12px system-ui, sans-serif";

export function label({ context, theme }: Surface, text: string, [x, y]: Point, style: Lettering = {}): void {
  const { align = "center", baseline = "middle", colour = theme.muted, font = SMALL_FONT } = style;
  Object.assign(context, { textAlign: align, textBaseline: baseline, fillStyle: colour, font });
  context.save();
  context.translate(x, y);
  if (style.turned) context.rotate(-Math.PI / 2);
  context.fillText(text, 0, 0);
  context.restore();
}

/** Small squares, which a canvas fills far faster than circles. */
export function specks(
  { context }: Surface,
  colour: string,
  alpha: number,
  side: number,
  [from, to]: Point,
  place: (index: number) => Point,
): void {
  Object.assign(context, { fillStyle: colour, globalAlpha: alpha });
  for (let index = from; index < to; index++) {
    const [x, y] = place(index);
    context.fillRect(x - side / 2, y - side / 2, side, side);
  }
  context.globalAlpha = 1;
}
