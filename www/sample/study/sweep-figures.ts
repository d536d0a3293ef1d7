// A sweep's plots: a grid of histograms, and curves against its first knob.

import { extent, max, min } from "d3-array";
import type { Range } from "../../api/index.ts";
import { FINDING_TITLES } from "../../diagnostics/FindingNote.tsx";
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
import { curvePen } from "../../plots/histogram.ts";
import { drawLegend, type Entry } from "../../plots/legend.ts";
import { type Box, dot, label, line, type Point, type Surface } from "../../plots/surface.ts";
import { chainColour } from "../../plots/theme.ts";
import { scaled, suitsLogScale } from "../../plots/window.ts";
import { plain } from "../../ui/format.ts";
import { drawAbsence, drawPicture, heightOf, LOG_DECADES, unionOf } from "./pictures.ts";
import type { Result } from "./study.ts";
import type { Outcome } from "./trial.ts";

export interface Sweep {
  results: Result[];
  knobs: { title: string; values: number[] }[];
  shown: string;
  /** The histograms have a log axis. */
  isLog?: boolean;
}

const HEADING = "600 12px system-ui, sans-serif";
/** Axes are shared unless that would squeeze some histogram into less than this share of its box. */
const LEAST_SHARE = 0.15;
const MOST_ACROSS = 6;

/** A sweep of one knob wraps onto several rows. */
export function gridOf(knobs: Sweep["knobs"]): { columns: number; rows: number } {
  const [first = 1, second] = knobs.map(({ values }) => values.length);
  const rows = second ?? Math.ceil(first / MOST_ACROSS);
  return { columns: second ? first : Math.ceil(first / rows), rows };
}

export function drawGrid(surface: Surface, { results, knobs, shown, isLog }: Sweep): void {
  const [first, second] = knobs;
  const { columns, rows } = gridOf(knobs);
  const { theme } = surface;
  const [left, top] = [second ? 26 : 8, second ? 38 : 18];
  const [width, height] = [(surface.width - left) / columns, (surface.height - top - 16) / rows];
  const pictures = results.map(({ outcome }) => outcome?.pictures[shown]);
  const drawn = pictures.filter((picture) => picture !== undefined);
  const union = unionOf(drawn);
  const isShared = drawn.every(({ histogram: { range } }) => range[1] - range[0] > LEAST_SHARE * (union[1] - union[0]));

  results.forEach((result, at) => {
    const [column, row] = [at % columns, Math.floor(at / columns)];
    const head = second ? 0 : 18;
    const box: Box = {
      left: left + column * width,
      top: top + row * height + head,
      width: width - 14,
      height: height - head - 26,
    };
    const setting = (knob: typeof first, index: number) =>
      `${width > 120 ? `${knob?.title} ` : ""}${plain(knob?.values[index] ?? 0)}`;
    const heading = { font: HEADING, colour: theme.ink };
    if (!second || row === 0)
      label(surface, setting(first, second ? column : at), [box.left + box.width / 2, box.top - 10], heading);
    if (second && column === 0)
      label(surface, `${second.title} ${plain(second.values[row] ?? 0)}`, [9, box.top + box.height / 2], {
        ...heading,
        turned: true,
      });

    const picture = pictures[at];
    if (picture) {
      const range = isShared ? union : picture.histogram.range;
      // A row shares its height when the axes are shared, so that bars can be compared along it.
      const peers = isShared
        ? pictures.slice(row * columns, (row + 1) * columns).filter((peer) => peer !== undefined)
        : [picture];
      const x = drawPicture(
        surface,
        box,
        picture,
        [range, Math.min(heightOf(peers), 3 * heightOf([picture]))],
        undefined,
        isLog,
      );
      const axis = variableAxis(shown, range, x, 70, 2);
      drawBottomAxis(surface, box, row === rows - 1 ? axis : { ...axis, title: "" }, 28);
    } else {
      drawAbsence(surface, box, result);
    }
    const findings = result.done === 1 ? (result.outcome?.summary.findings ?? []) : [];
    findings.forEach(({ kind }, line) => {
      const colour = kind === "not-mixed" ? theme.warning : theme.danger;
      label(surface, FINDING_TITLES[kind].toLowerCase(), [box.left, box.top + 7 + 13 * line], {
        align: "left",
        colour,
      });
    });
  });
  const curve = drawn.find(({ curve }) => curve.heights.length > 0)?.curve;
  const exact: Entry[] = curve ? [{ text: "exact", mark: "line", pen: curvePen(theme, curve) }] : [];
  const note: Entry[] = isShared ? [] : [{ text: "each on its own axis" }];
  if (isLog) note.push({ text: `log axis, ${LOG_DECADES} decades` });
  drawLegend(surface, "row", [...note, { text: "draws", mark: "bar", pen: { colour: theme.bars } }, ...exact]);
}

/** One line for each value of the second knob. A hollow point is from a run with a finding. */
export function drawCurves(
  surface: Surface,
  { results, knobs: [first, second] }: Sweep,
  title: string,
  of: (outcome: Outcome) => number,
  most?: number,
): void {
  if (!first) return;
  const { theme } = surface;
  const points = results.map(({ outcome, done }, at) => ({
    value: first.values[at % first.values.length] ?? 0,
    series: Math.floor(at / first.values.length),
    height: outcome && done === 1 ? of(outcome) : Number.NaN,
    isDoubtful: Boolean(outcome?.summary.findings.length),
  }));
  const [low = 0, high = 0] = extent(first.values);
  const isLog = suitsLogScale([low, high]);
  const span: Range = isLog ? [low / 1.15, high * 1.15] : low < high ? scaled([low, high], 1.06) : [low - 1, high + 1];
  const finite = points.filter(({ height }) => Number.isFinite(height));
  const range: Range = [
    Math.min(0, min(finite, ({ height }) => height) ?? 0),
    1.04 * (most ?? (max(finite, ({ height }) => height) || 1)),
  ];
  const box = inset(surface, { left: 56, top: 20 });
  const [x, y] = [isLog ? logarithmic(span, (logs) => across(logs, box)) : across(span, box), upwards(range, box)];
  const entries = (second?.values ?? [0]).map((value, series): Entry => {
    const pen = {
      colour: second ? chainColour(theme, series) : theme.accent,
      width: 1.8,
      dash: series < 8 ? [] : [4, 3],
    };
    const own = finite.filter((point) => point.series === series).sort((a, b) => a.value - b.value);
    line(
      surface,
      pen,
      own.map(({ value, height }): Point => [x(value), y(height)]),
    );
    for (const { value, height, isDoubtful } of own)
      dot(surface, [x(value), y(height)], 3, isDoubtful ? theme.paper : pen.colour, pen.colour);
    return { text: plain(value), mark: "line", pen };
  });
  if (second) drawLegend(surface, "row", [{ text: second.title }, ...entries]);
  drawBottomAxis(surface, box, isLog ? logAxis(first.title, span, x) : numberAxis(first.title, span, x, 5), 27);
  drawLeftAxis(surface, box, numberAxis(title, range, y, 4));
}
