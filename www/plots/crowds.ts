// The parts of a step that are about many points at once, and a slice's intervals.

import type { Part, Story } from "../api/index.ts";
import type { Curve } from "./histogram.ts";
import { arrow, dot, fill, label, line, type Point, type Surface, stroke, through } from "./surface.ts";

interface Figure {
  points: Point[];
  heights: number[];
  /** How much of it has been told, from 0 to 1. */
  share: number;
  colour: string;
  /** For a target of one unknown. */
  flat: boolean;
}

const between = (from: Point, to: Point, share: number): Point => [
  from[0] + (to[0] - from[0]) * share,
  from[1] + (to[1] - from[1]) * share,
];

const pairsOf = (points: Point[]) =>
  points.flatMap((point, at): [Point, Point][] => (at % 2 ? [[points[at - 1] as Point, point]] : []));

function circles({ context }: Surface, points: Point[], radius: (at: number) => number): void {
  points.forEach(([x, y], at) => {
    context.moveTo(x + radius(at), y);
    context.arc(x, y, radius(at), 0, 2 * Math.PI);
  });
}

/** A bar with a stop at each end, which opens from its middle. */
function drawInterval(surface: Surface, { points: [from, to], share, colour }: Figure): void {
  if (!from || !to) return;
  const isLevel = Math.abs(to[0] - from[0]) >= Math.abs(to[1] - from[1]);
  const ends = [-share, share].map((reach) => between(from, to, 0.5 + reach / 2));
  const stop = ([x, y]: Point) => [-5, 5].map((side): Point => (isLevel ? [x, y + side] : [x + side, y]));
  for (const points of [ends, ...ends.map(stop)]) line(surface, { colour, width: 2.2, alpha: 0.6 }, points);
}

/** A point's area is its weight. */
function drawCrowd(surface: Surface, { points, heights, share, colour, flat }: Figure): void {
  const largest = Math.min(flat ? 5 : 9, surface.width / 6 / Math.sqrt(points.length));
  const radius = (at: number) => share * (heights.length ? largest * Math.sqrt(heights[at] ?? 0) : 2.6);
  const trace = () => circles(surface, points, radius);
  if (heights.length) fill(surface, colour, 0.4, trace);
  else stroke(surface, { colour: surface.theme.ink, alpha: 0.5 }, trace);
}

function drawDropped(surface: Surface, { points, heights, share }: Figure): void {
  stroke(surface, { colour: surface.theme.ink, alpha: 0.55 * share }, () => {
    for (const [x, y] of points.filter((_, at) => heights[at] !== 0))
      for (const side of [-3, 3])
        through(surface, [
          [x - 3, y - side],
          [x + 3, y + side],
        ]);
  });
}

function drawMoves(surface: Surface, { points, share }: Figure): void {
  stroke(surface, { colour: surface.theme.ink, alpha: 0.45 }, () => {
    for (const [from, to] of pairsOf(points))
      if (String(from) !== String(to)) arrow(surface, from, between(from, to, share), 5);
  });
}

/** Each rung is numbered from the cold one. With one unknown, the hotter lie higher. */
function drawLadder(surface: Surface, { points, heights, share, colour, flat }: Figure): void {
  const { paper, ink } = surface.theme;
  const shown = points.slice(0, Math.ceil(share * points.length));
  for (const [, y] of flat ? shown : [])
    line(surface, { colour, alpha: 0.3 }, [
      [0, y],
      [surface.width, y],
    ]);
  for (const [at, point] of [...shown.entries()].reverse()) {
    const radius = 8;
    dot(surface, point, radius, paper, colour);
    fill(surface, colour, 0.6 * (1 - (heights[at] ?? 0)), () => circles(surface, [point], () => radius));
    label(surface, String(at + 1), point, { colour: ink, font: "600 10px system-ui, sans-serif" });
  }
}

/** Two arrows that pass one another. */
function drawSwaps(surface: Surface, { points, share, colour, flat }: Figure): void {
  for (const [a, b] of pairsOf(points)) {
    // With one unknown a point keeps its place and changes its rung. In the plane it is the rung that goes to the other point.
    const clear = Math.min(0.4, 10 / Math.hypot(a[0] - b[0], a[1] - b[1]));
    const ways: Point[][] = flat
      ? [
          [
            [a[0], a[1] + 8],
            [a[0], b[1]],
          ],
          [
            [b[0], b[1] - 8],
            [b[0], a[1]],
          ],
        ]
      : [clear, 1 - clear].map((end) => [between(a, b, 0.5), between(a, b, end)]);
    stroke(surface, { colour: flat ? surface.theme.ink : colour, width: 2 }, () => {
      for (const [from = a, to = b] of ways) arrow(surface, from, between(from, to, share), 7);
    });
  }
}

export const CROWDS: Partial<Record<Part["shape"], (surface: Surface, figure: Figure) => void>> = {
  interval: drawInterval,
  crowd: drawCrowd,
  dropped: drawDropped,
  moves: drawMoves,
  ladder: drawLadder,
  swaps: drawSwaps,
  level() {},
  note() {},
};

/** With one unknown: the cut through the density, the slice that it leaves, and the latest interval at that height. */
export function drawCut(
  surface: Surface,
  { parts, from: [start] }: Story,
  told: number,
  { range: [from, to], heights }: Curve,
  place: (value: number, density: number) => Point,
  colour: string,
): void {
  const [first] = parts;
  const cell = (to - from) / heights.length;
  const top = heights[Math.floor((start - from) / cell)];
  if (first?.shape !== "level" || !top || told <= 0) return;
  const level = top * (first.heights[0] ?? 0);
  line(surface, { colour, dash: [2, 3] }, [place(start, 0), place(start, top)]);
  stroke(surface, { colour, width: 8, alpha: 0.25 * Math.min(1, told) }, () => {
    for (const [at, height] of Array.from(heights).entries())
      if (height > level) through(surface, [place(from + at * cell, level), place(from + (at + 1) * cell, level)]);
  });
  dot(surface, place(start, level * Math.min(1, told)), 3.5, colour);
  const latest = parts.findLast(({ shape }, at) => at < told && shape === "interval");
  const points = latest?.points.map(([value]) => place(value, level)) ?? [];
  drawInterval(surface, { points, heights: [], share: 1, colour, flat: true });
  const [drawn] = (told >= parts.length && parts.at(-1)?.points[0]) || [];
  if (drawn !== undefined) dot(surface, place(drawn, level), 5, colour, surface.theme.paper);
}
