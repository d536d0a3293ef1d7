// Scales, ticks and axis titles.

import { tickStep, ticks } from "d3-array";
import type { Range } from "../api/index.ts";
import { plain, superscript } from "../ui/format.ts";
import { type Box, label, line, type Surface } from "./surface.ts";

export type Scale = (value: number) => number;

/** Canvases drop lines to points that are too far away, so those are brought nearer. */
const FURTHEST_PIXEL = 1e6;

export function linear([from, to]: Range, start: number, length: number): Scale {
  return (value) =>
    Math.max(-FURTHEST_PIXEL, Math.min(FURTHEST_PIXEL, start + length * ((value - from) / (to - from))));
}

export const across = (range: Range, box: Box): Scale => linear(range, box.left, box.width);
export const upwards = (range: Range, box: Box): Scale => linear(range, box.top + box.height, -box.height);

/** The room inside the axes of a small plot. */
export function inset({ width, height }: Surface, { left = 48, top = 6 } = {}): Box {
  return { left, top, width: width - left - 8, height: height - top - 34 };
}

export interface Axis {
  title: string;
  /** Each tick's pixel and text. */
  marks: [number, string][];
  font?: string;
}

const NAME_FONT = "12.5px system-ui, sans-serif";
const VARIABLE_FONT = "italic 16px KaTeX_Math, Georgia, serif";

/** Around a large value, the ticks count from it and the title says so: x − 1000000. */
export function variableAxis(name: string, [from, to]: Range, scale: Scale, pixelsPerTick: number, fewest = 3): Axis {
  let count = Math.max(fewest, Math.abs(scale(to) - scale(from)) / pixelsPerTick);
  // One tick alone gives no scale.
  while (count < 6 && ticks(from, to, count).length < 2) count += 0.5;
  const coarse = 10 ** Math.ceil(Math.log10(tickStep(from, to, count)) + 1);
  const offset =
    Math.abs(from) > 500 * (to - from) ? Number((Math.round((from + to) / 2 / coarse) * coarse).toPrecision(15)) : 0;
  return {
    title: offset === 0 ? name : `${name} ${offset > 0 ? "−" : "+"} ${Math.abs(offset)}`,
    marks: ticks(from - offset, to - offset, count).map((tick) => [scale(tick + offset), plain(tick)]),
    font: offset === 0 && /^[a-z]$/i.test(name) ? VARIABLE_FONT : NAME_FONT,
  };
}

export function numberAxis(title: string, [from, to]: Range, scale: Scale, count: number, write = plain): Axis {
  return { title, marks: ticks(from, to, count).map((tick) => [scale(tick), write(tick)]) };
}

/** The range and the scale are in powers of ten. */
export function powersAxis(title: string, [from, to]: Range, scale: Scale): Axis {
  const powers = ticks(from, to, to - from).filter(Number.isInteger);
  return { title, marks: powers.map((power) => [scale(power), power === 0 ? "1" : `10${superscript(power)}`]) };
}

/** The scale takes logs. Over a few decades the ticks are at 1, 2 and 5 times a power of ten. */
export function logAxis(title: string, [from, to]: Range, scale: Scale, write = plain): Axis {
  const [low, high] = [Math.floor(Math.log10(from)), Math.ceil(Math.log10(to))];
  const multiples = to / from < 200 ? [1, 2, 5] : [1];
  const powers = ticks(low, high, Math.min(6, high - low));
  const values = powers.flatMap((power) => multiples.map((multiple) => multiple * 10 ** power));
  const inside = values.filter((value) => value >= from * 0.999 && value <= to * 1.001);
  return {
    title,
    marks: (inside.length > 1 ? inside : ticks(from, to, 3)).map((value) => [scale(value), write(value)]),
  };
}

export function logarithmic([from, to]: Range, make: (range: Range) => Scale): Scale {
  const scale = make([Math.log(from), Math.log(to)]);
  return (value) => scale(Math.log(value));
}

export function drawBottomAxis(
  surface: Surface,
  box: Box,
  { title, marks, font }: Axis,
  titleDrop = 30,
  titleShare = 0.5,
): void {
  const { muted, ink } = surface.theme;
  const y = box.top + box.height + 0.5;
  line(surface, { colour: muted }, [
    [box.left, y],
    [box.left + box.width, y],
  ]);
  for (const [x, text] of marks) {
    line(surface, { colour: muted }, [
      [x, y],
      [x, y + 4],
    ]);
    label(surface, text, [Math.min(x, surface.width - 4 * text.length), y + 13]);
  }
  label(surface, title, [box.left + box.width * titleShare, y + titleDrop], { font, colour: font && ink });
}

export function drawLeftAxis(surface: Surface, box: Box, { title, marks, font }: Axis): void {
  const { muted, ink } = surface.theme;
  const x = box.left - 0.5;
  line(surface, { colour: muted }, [
    [x, box.top],
    [x, box.top + box.height],
  ]);
  for (const [y, text] of marks) {
    line(surface, { colour: muted }, [
      [x - 4, y],
      [x, y],
    ]);
    label(surface, text, [x - 7, y], { align: "right" });
  }
  label(surface, title, [8, box.top + box.height / 2], {
    font,
    colour: font && ink,
    turned: font !== VARIABLE_FONT,
  });
}
