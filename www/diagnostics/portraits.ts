// Four plots of each variable. Each drawing is one column, with a row for every variable shown.

import { extent, max, maxIndex } from "d3-array";
import type { Range, Trace } from "../api/index.ts";
import { across, drawBottomAxis, drawLeftAxis, numberAxis, upwards, variableAxis } from "../plots/axes.ts";
import { drawDiamonds } from "../plots/divergences.ts";
import { drawHistogram, NO_CURVE, tallest } from "../plots/histogram.ts";
import { type Box, clipped, fill, label, line, type Point, type Surface } from "../plots/surface.ts";
import { chainColour } from "../plots/theme.ts";
import { drawChainLines } from "../plots/trace.ts";
import { isDrawable } from "../plots/window.ts";
import { compact } from "../ui/format.ts";
import type { Inspection } from "./inspection.ts";

type Column = (surface: Surface, inspection: Inspection) => void;

const FOOT = 16;
/** Warm-up has this share of a trace, however long the run. */
const WARMUP_SHARE = 0.16;

function rowBox({ width, height }: Surface, row: number, rows: number, left: number): Box {
  const pitch = (height - FOOT) / rows;
  return { left, top: row * pitch + 7, width: width - left - 10, height: pitch - 26 };
}

const lastOf = ({ first, spacing, chains }: Trace) => first + spacing * ((chains[0]?.length ?? 1) - 1);

export const drawTraces: Column = (surface, { portraits, warmup: length }) => {
  portraits.forEach(({ name, warmup, trace, histogram, divergences }, row) => {
    const whole = rowBox(surface, row, portraits.length, 70);
    const isLast = row === portraits.length - 1;
    // The kept draws set the scale: a start can be so far away that they would be flattened.
    const reached = extent([...histogram.range, ...trace.chains.flat()], (value) =>
      Math.abs(value) < 1e300 ? value : undefined,
    );
    const range = isDrawable(reached) ? reached : histogram.range;
    const y = upwards(range, whole);
    const warming = trace.first <= length;
    const shaded = { ...whole, width: whole.width * (warming ? 1 : warmup ? WARMUP_SHARE : 0) };
    fill(surface, surface.theme.rule, 0.55, () =>
      surface.context.rect(shaded.left, shaded.top, shaded.width, shaded.height),
    );
    if (warmup) drawChainLines(surface, shaded, warmup, across([0, lastOf(warmup)], shaded), y);
    if (warmup && isLast) label(surface, "warm-up", [shaded.left + shaded.width / 2, whole.top + whole.height + 27]);

    const box = warming ? whole : { ...whole, left: whole.left + shaded.width, width: whole.width - shaded.width };
    const before = trace.first - 1;
    const iterations: Range = [0, Math.max(20, lastOf(trace) - before)];
    const x = across(iterations, box);
    drawChainLines(surface, box, trace, (iteration) => x(iteration - before), y);
    const marks = divergences.map(
      (iteration): Point => [x(Math.min(iteration - before, iterations[1])), box.top + box.height],
    );
    drawDiamonds(surface, marks, 3);
    const bottom = numberAxis(warming ? "warm-up iteration" : "iteration", iterations, x, box.width / 80, compact);
    drawBottomAxis(surface, box, isLast ? bottom : { title: "", marks: [] }, 27);
    drawLeftAxis(surface, whole, variableAxis(name, range, y, 30, 2));
  });
};

export const drawHistograms: Column = (surface, { portraits }) => {
  portraits.forEach(({ name, histogram }, row) => {
    const box = rowBox(surface, row, portraits.length, 12);
    const [x, y] = [across(histogram.range, box), upwards([0, tallest(histogram, NO_CURVE)], box)];
    drawHistogram(surface, histogram, NO_CURVE, (value, density) => [x(value), y(density)]);
    const axis = variableAxis(name, histogram.range, x, 70, 2.5);
    drawBottomAxis(surface, box, { ...axis, title: "" });
    // The name goes in the corner that the bars leave free.
    const align = maxIndex(histogram.heights) > 0.7 * histogram.heights.length ? "left" : "right";
    const corner = box.left + (align === "left" ? 0 : box.width);
    label(surface, axis.title, [corner, box.top + 5], { align, colour: surface.theme.ink });
  });
};

export const drawRanks: Column = (surface, { portraits }) => {
  portraits.forEach(({ name, ranks }, row) => {
    const box = rowBox(surface, row, portraits.length, 26);
    const range: Range = [0, Math.max(2, 1.25 * (max(ranks.flat()) ?? 0))];
    const [x, y] = [across([0, 1], box), upwards(range, box)];
    line(surface, { colour: surface.theme.muted, dash: [2, 3] }, [
      [x(0), y(1)],
      [x(1), y(1)],
    ]);
    ranks.forEach((shares, chain) => {
      const steps = shares.flatMap((share, at): Point[] =>
        [at, at + 1].map((edge) => [x(edge / shares.length), y(share)]),
      );
      line(surface, { colour: chainColour(surface.theme, chain), width: 1.2, alpha: 0.9 }, steps);
    });
    const isLast = row === portraits.length - 1;
    drawBottomAxis(
      surface,
      box,
      isLast ? numberAxis("rank", [0, 1], x, 1, (end) => (end ? "high" : "low")) : { title: "", marks: [] },
      27,
    );
    drawLeftAxis(
      surface,
      box,
      numberAxis("", range, y, 1.5, (times) => `${times}×`),
    );
    label(surface, name, [box.left + box.width, box.top + 2], { align: "right" });
  });
};

export const drawAutocorrelations: Column = (surface, { portraits }) => {
  const negative = portraits.some(({ autocorrelation }) => autocorrelation.some((value) => value < -0.25));
  const [lags, range]: [Range, Range] = [
    [0, 40],
    [negative ? -1 : -0.25, 1],
  ];
  portraits.forEach(({ name, autocorrelation }, row) => {
    const box = rowBox(surface, row, portraits.length, 26);
    const [x, y] = [across(lags, box), upwards(range, box)];
    line(surface, { colour: surface.theme.rule }, [
      [x(0), y(0)],
      [x(lags[1]), y(0)],
    ]);
    const points = autocorrelation.map((value, lag): Point => [x(lag), y(value)]);
    clipped(surface, box, () => line(surface, { colour: surface.theme.accent, width: 1.6 }, points));
    drawBottomAxis(
      surface,
      box,
      row === portraits.length - 1 ? numberAxis("lag", lags, x, 2) : { title: "", marks: [] },
      27,
    );
    drawLeftAxis(surface, box, { title: "", marks: [0, 1].map((value) => [y(value), String(value)]) });
    label(surface, name, [box.left + box.width, box.top + 2], { align: "right" });
  });
};
