// A comparison's plots. Each contender keeps its colour.

import { extent, max } from "d3-array";
import type { Range } from "../../api/index.ts";
import {
  across,
  drawBottomAxis,
  drawLeftAxis,
  inset,
  logAxis,
  logarithmic,
  numberAxis,
  upwards,
  variableAxis,
} from "../../plots/axes.ts";
import { drawLegend } from "../../plots/legend.ts";
import { type Box, clipped, dot, label, line, type Point, type Surface, specks } from "../../plots/surface.ts";
import { chainColour } from "../../plots/theme.ts";
import { drawChainLines } from "../../plots/trace.ts";
import { scaled } from "../../plots/window.ts";
import { compact } from "../../ui/format.ts";
import { drawAbsence, drawPicture, heightOf, unionOf } from "./pictures.ts";
import type { Result } from "./study.ts";

export interface Comparison {
  results: Result[];
  titles: string[];
  shown: string;
  /** The unknown that the draws are plotted against, if there is a second. */
  other?: string;
}

const [LEFT, TOP, GAP, FOOT] = [62, 20, 12, 40];
const DASHES = [[], [6, 3], [2, 3], [8, 3, 2, 3]];

/** A column for each contender: its histogram, its draws, and its first chain against the cost. */
export function drawSideBySide(surface: Surface, { results, titles, shown, other }: Comparison): void {
  const all = (name: string) => results.flatMap(({ outcome }) => outcome?.pictures[name] ?? []);
  const [range, otherRange, top] = [unionOf(all(shown)), unionOf(all(other ?? shown)), heightOf(all(shown))];
  const width = (surface.width - LEFT) / results.length;
  const shares = other ? [0.26, 0.44, 0.3] : [0.6, 0, 0.4];
  const [bars = 0, cloud = 0, traced = 0] = shares.map((share) => share * (surface.height - TOP - 2 * FOOT - GAP));

  results.forEach((result, at) => {
    const colour = chainColour(surface.theme, at);
    const first: Box = { left: LEFT + at * width, top: TOP, width: width - GAP, height: bars };
    const title = width > 170 ? titles[at] : titles[at]?.slice(0, 1);
    label(surface, title ?? "", [first.left + first.width / 2, 8], {
      colour,
      font: "600 12.5px system-ui, sans-serif",
    });
    const { pictures, cost = 0, summary } = result.outcome ?? {};
    const picture = pictures?.[shown];
    if (!picture?.trace || !summary) {
      drawAbsence(surface, first, result);
      return;
    }
    const x = drawPicture(surface, first, picture, [range, top], colour);
    if (at === 0) drawLeftAxis(surface, first, numberAxis("density", [0, top], upwards([0, top], first), 2));

    const second: Box = { ...first, top: first.top + bars + (other ? 6 : 0), height: cloud };
    const [xs, ys] = [picture.scatter ?? [], pictures?.[other ?? ""]?.scatter ?? []];
    const y = upwards(otherRange, second);
    clipped(surface, second, () =>
      specks(surface, colour, 0.45, 2, [0, ys.length], (index) => [x(xs[index] ?? 0), y(ys[index] ?? 0)]),
    );
    if (at === 0 && other) drawLeftAxis(surface, second, variableAxis(other, otherRange, y, 45, 2));
    drawBottomAxis(surface, second, variableAxis(shown, range, x, 80, 2), 28);

    const third: Box = { ...first, top: second.top + cloud + FOOT + 6, height: traced };
    if (summary.meaningless.includes("rhat")) {
      label(surface, "no trace", [third.left + third.width / 2, third.top + traced / 2]);
      return;
    }
    const { first: start, spacing, chains } = picture.trace;
    // The kept draws cover the last part of the cost, when warm-up has taken the first.
    const costs: Range = [0, 1.08 * (max(results, ({ outcome }) => outcome?.cost) || 1)];
    const kept = Math.min(cost, summary.evaluations - summary.warmupEvaluations);
    const [along, up] = [across(costs, third), upwards(range, third)];
    const place = (iteration: number) =>
      along(cost - kept + (kept * (iteration - start)) / (spacing * (chains[0]?.length ?? 1)));
    drawChainLines(surface, third, { ...picture.trace, chains: chains.slice(0, 1) }, place, up, colour);
    if (at === 0) drawLeftAxis(surface, third, variableAxis(shown, range, up, 40, 2));
    drawBottomAxis(surface, third, numberAxis("evaluations", costs, along, third.width / 90, compact), 28);
  });
}

export function drawDistances(surface: Surface, { results, titles }: Comparison): void {
  const series = results.map(({ outcome }) => outcome?.distances.filter(([cost]) => cost > 0) ?? []);
  const [costs, distances] = [0, 1].map((part) => extent(series.flat(), (point) => point[part]) as Range) as [
    Range,
    Range,
  ];
  if (!(costs[0] < costs[1])) return;
  const range = scaled(distances.map(Math.log) as unknown as Range, 1.1).map(Math.exp) as unknown as Range;
  const box = inset(surface, { left: LEFT });
  const [x, y] = [logarithmic(costs, (logs) => across(logs, box)), logarithmic(range, (logs) => upwards(logs, box))];
  const pens = series.map((_, at) => ({ colour: chainColour(surface.theme, at), width: 1.8, dash: DASHES[at] }));
  pens.forEach(
    (pen, at) => void line(surface, pen, series[at]?.map(([cost, distance]): Point => [x(cost), y(distance)]) ?? []),
  );
  // A method that gives its draws only at its end has a single point.
  series.forEach(([only, second], at) => {
    if (only && !second) dot(surface, [x(only[0]), y(only[1])], 4, chainColour(surface.theme, at));
  });
  drawLegend(
    surface,
    "column",
    pens.map((pen, at) => ({ text: titles[at] ?? "", mark: "line", pen })),
  );
  drawBottomAxis(surface, box, logAxis("evaluations", costs, x, compact), 27);
  drawLeftAxis(surface, box, logAxis("distance", range, y));
}
