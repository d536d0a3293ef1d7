// Traces and autocorrelation.

import { extent } from "d3-array";
import type { Range, Trace } from "../api/index.ts";
import { compact, count } from "../ui/format.ts";
import { across, drawBottomAxis, drawLeftAxis, inset, numberAxis, type Scale, upwards, variableAxis } from "./axes.ts";
import { drawLegend } from "./legend.ts";
import { type Box, clipped, line, type Point, type Surface } from "./surface.ts";
import { chainColour } from "./theme.ts";
import { isDrawable } from "./window.ts";
import { chainsOf, correlationsOf, sentences } from "./words.ts";

export function drawChainLines(
  surface: Surface,
  box: Box,
  { first, spacing, chains }: Trace,
  x: Scale,
  y: Scale,
  colour?: string,
): void {
  clipped(surface, box, () => {
    // The first chain goes on top.
    for (const [chain, values] of [...chains.entries()].reverse()) {
      const points = values.map((value, at): Point => [x(first + at * spacing), y(value)]);
      // A line one device pixel wide is drawn many times faster than a wider one.
      line(
        surface,
        { colour: colour ?? chainColour(surface.theme, chain), alpha: 0.9, width: 1 / surface.density },
        points,
      );
    }
  });
}

/** Iterations count from the end of warm-up, or from the start while it lasts. */
export function drawTrace(surface: Surface, name: string, trace: Trace | undefined, home: Range, warmup: number): void {
  const { first = warmup + 1, spacing = 1, chains = [] } = trace ?? {};
  const warming = first <= warmup;
  const start = warming ? first : first - warmup;
  const iterations: Range = [start - 1, start + Math.max(20, spacing * ((chains[0]?.length ?? 0) - 1))];
  // An exploding chain's last values are too large to subtract from one another.
  const reached = extent([...home, ...chains.flat()], (value) => Math.max(-1e300, Math.min(1e300, value)));
  const range = isDrawable(reached) ? reached : home;
  const left = variableAxis(name, range, upwards(range, inset(surface)), 26);
  const box = inset(surface, { left: left.marks.some(([, text]) => text.length > 4) ? 72 : 48 });
  const [x, y] = [across(iterations, box), upwards(range, box)];
  if (trace) drawChainLines(surface, box, trace, (iteration) => x(iteration - first + start), y);
  const far = iterations[0] > 20 * (iterations[1] - iterations[0]);
  const bottom = far
    ? numberAxis("iterations ago", [0, iterations[1] - iterations[0]], (ago) => x(iterations[1] - ago), 3)
    : numberAxis(warming ? "warm-up iteration" : "iteration", iterations, x, 3, compact);
  drawBottomAxis(surface, box, bottom, 27);
  drawLeftAxis(surface, box, left);
}

export function describeTrace(name: string, trace: Trace | undefined, warmup: number): string | undefined {
  const length = trace?.chains[0]?.length;
  if (!trace || !length) return undefined;
  const warming = trace.first <= warmup;
  const start = warming ? trace.first : trace.first - warmup;
  const iterations = `${count(start)} to ${count(start + trace.spacing * (length - 1))}`;
  return `${name} over ${warming ? "warm-up " : ""}iterations ${iterations}: ${chainsOf(trace)}.`;
}

export function describeAutocorrelation(names: string[], series: Float64Array[]): string {
  return sentences(...names.map((name, at) => `The autocorrelation of ${name} is ${correlationsOf(series[at] ?? [])}`));
}

export function drawAutocorrelation(surface: Surface, names: string[], series: Float64Array[]): void {
  const box = inset(surface, { top: 16 });
  const { theme } = surface;
  const lags: Range = [0, 40];
  const range: Range = [series.some((values) => values.some((value) => value < -0.25)) ? -1 : -0.25, 1];
  const [x, y] = [across(lags, box), upwards(range, box)];
  line(surface, { colour: theme.rule }, [
    [box.left, y(0)],
    [box.left + box.width, y(0)],
  ]);
  const pens = [
    { colour: theme.accent, width: 1.6 },
    { colour: theme.ink, width: 1.3, dash: [3, 3] },
  ];
  pens.forEach(
    (pen, at) =>
      void line(
        surface,
        pen,
        Array.from(series[at] ?? [], (value, lag): Point => [x(lag), y(value)]),
      ),
  );
  drawLegend(
    surface,
    "row",
    names.map((text, at) => ({ text, mark: "line", pen: pens[at] })),
  );
  drawBottomAxis(surface, box, numberAxis("lag", lags, x, 4), 27);
  drawLeftAxis(surface, box, numberAxis("correlation", range, y, 2));
}
