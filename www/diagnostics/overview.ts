// Two plots of every variable at once, for a model with too many to look at one by one.

import { extent, max } from "d3-array";
import type { DrawsSummary, Range } from "../api/index.ts";
import { across, drawBottomAxis, drawLeftAxis, inset, numberAxis, type Scale, upwards } from "../plots/axes.ts";
import { drawLegend } from "../plots/legend.ts";
import { type Box, fill, line, type Point, type Surface, specks, stroke, through } from "../plots/surface.ts";
import { isDrawable } from "../plots/window.ts";
import { compact } from "../ui/format.ts";

export interface Overview extends Pick<DrawsSummary, "variables" | "quantiles" | "draws"> {
  names: string[];
  /** Those that have a row of plots. */
  shown: string[];
}

function drawFrame(surface: Surface, box: Box, { names, shown }: Overview): Scale {
  const x = across([-1, names.length], box);
  const [from = 0, to = 0] = extent(shown, (name) => (names.includes(name) ? names.indexOf(name) : undefined));
  fill(surface, surface.theme.rule, 0.55, () =>
    surface.context.rect(x(from - 0.5), box.top, x(to + 0.5) - x(from - 0.5), box.height),
  );
  const count = Math.max(2, Math.floor(box.width / 110));
  const marked = Array.from({ length: count }, (_, at) => Math.round((at * (names.length - 1)) / (count - 1)));
  drawBottomAxis(surface, box, { title: "", marks: marked.map((at) => [x(at), names[at] ?? ""]) });
  return x;
}

const boxOf = (surface: Surface): Box => ({ ...inset(surface, { left: 56, top: 16 }), height: surface.height - 38 });

export function drawIntervals(surface: Surface, overview: Overview): void {
  const rows = overview.names.map((name) => overview.quantiles[name]?.map(({ value }) => value) ?? []);
  const range = extent(rows.flat());
  if (!isDrawable(range)) return;
  const box = boxOf(surface);
  const [x, y] = [drawFrame(surface, box, overview), upwards(range, box)];
  const place = (at: number, which: number): Point => [x(at), y(rows[at]?.[which] ?? Number.NaN)];
  stroke(surface, { colour: surface.theme.bars, width: Math.min(4, (0.6 * box.width) / rows.length) }, () =>
    rows.forEach((_, at) => void through(surface, [place(at, 0), place(at, 2)])),
  );
  specks(surface, surface.theme.ink, 1, rows.length > 200 ? 1.5 : 2.6, [0, rows.length], (at) => place(at, 1));
  drawLeftAxis(surface, box, numberAxis("value", range, y, 3));
}

export function drawSampleSizes(surface: Surface, overview: Overview): void {
  const { names, variables, draws } = overview;
  const sizes = names.map((name) => variables[name]?.essBulk ?? Number.NaN);
  if (!max(sizes)) return;
  const range: Range = [0, 1.05 * Math.max(draws, max(sizes) ?? 0)];
  const box = boxOf(surface);
  const [x, y] = [drawFrame(surface, box, overview), upwards(range, box)];
  const pen = { colour: surface.theme.muted, dash: [3, 3] };
  line(surface, pen, [
    [box.left, y(draws)],
    [box.left + box.width, y(draws)],
  ]);
  specks(surface, surface.theme.accent, 1, names.length > 200 ? 2 : 3.4, [0, names.length], (at) => [
    x(at),
    y(sizes[at] ?? 0),
  ]);
  drawLegend(surface, "row", [{ text: "number of draws", mark: "line", pen }]);
  drawLeftAxis(surface, box, numberAxis("ESS", range, y, 3, compact));
}
