// The Train page's curves against the iteration: the likelihood, and the KL to the truth.

import { max, min } from "d3-array";
import type { Likelihood, Range } from "../api/index.ts";
import { across, drawBottomAxis, drawLeftAxis, inset, numberAxis, powersAxis, upwards } from "../plots/axes.ts";
import { drawLegend, type Entry } from "../plots/legend.ts";
import { clipped, type Drawing, line, type Pen, type Point, type Surface } from "../plots/surface.ts";
import { compact } from "../ui/format.ts";
import type { Session } from "./session.ts";

const LOWEST_KL_POWER = -3;

interface Series extends Entry {
  pen: Pen;
  value(point: Likelihood): number;
}

/** Draws the series against the iteration, marks the snapshot on show, and returns the vertical scale. */
function drawCurves(surface: Surface, session: Session, range: Range, series: Series[]) {
  const curve = session.player.scores.value?.curve ?? [];
  const box = inset(surface, { top: 20 });
  const iterations: Range = [
    curve[0]?.iteration ?? 0,
    Math.max((curve[0]?.iteration ?? 0) + 100, curve.at(-1)?.iteration ?? 0),
  ];
  const [x, y] = [across(iterations, box), upwards(range, box)];
  const snapshot = session.player.snapshot.value;
  clipped(surface, box, () => {
    for (const { pen, value } of series)
      line(
        surface,
        pen,
        curve.map((point): Point => [x(point.iteration), y(value(point))]),
      );
    if (snapshot !== undefined)
      line(surface, { colour: surface.theme.muted }, [
        [x(snapshot), box.top],
        [x(snapshot), box.top + box.height],
      ]);
  });
  drawBottomAxis(surface, box, numberAxis("iteration", iterations, x, 3, compact), 27);
  drawLegend(
    surface,
    "row",
    series.filter(({ text, value }) => text && curve.some((point) => !Number.isNaN(value(point)))),
  );
  return { box, y };
}

export function likelihoodFigure(session: Session): Drawing {
  return (surface) => {
    const { accent, ink, muted } = surface.theme;
    const series: Series[] = [
      { text: "training", mark: "line", pen: { colour: accent, width: 1.8 }, value: ({ training }) => training },
      { text: "held out", mark: "line", pen: { colour: ink, width: 1.2 }, value: ({ heldOut }) => heldOut },
      { text: "truth", mark: "line", pen: { colour: muted, dash: [3, 4] }, value: ({ entropy }) => entropy },
    ];
    const values = (session.player.scores.value?.curve ?? [])
      .flatMap((point) => series.map(({ value }) => value(point)))
      .filter(Number.isFinite);
    const [low = 0, high = 1] = [min(values), max(values)];
    const range: Range = [low - 0.05 * (high - low) - 0.02, high + 0.05 * (high - low) + 0.02];
    const { box, y } = drawCurves(surface, session, range, series);
    drawLeftAxis(surface, box, numberAxis("nats per point", range, y, 4, compact));
  };
}

export function divergenceFigure(session: Session): Drawing {
  return (surface) => {
    // Noise in the held-out points can take the estimate below zero.
    const value = ({ kl }: Likelihood) => Math.log10(Math.max(10 ** LOWEST_KL_POWER, kl));
    const highest = max((session.player.scores.value?.curve ?? []).map(value).filter(Number.isFinite)) ?? 0;
    const range: Range = [LOWEST_KL_POWER - 0.1, Math.min(6, Math.max(0, highest) + 0.2)];
    const { box, y } = drawCurves(surface, session, range, [
      { text: "", pen: { colour: surface.theme.accent, width: 1.8 }, value },
    ]);
    drawLeftAxis(surface, box, powersAxis("nats", range, y));
  };
}
