// The Train page's plots.

import { max, min } from "d3-array";
import type { Likelihood, Range } from "../api/index.ts";
import { across, drawBottomAxis, drawLeftAxis, numberAxis, powersAxis, upwards } from "../plots/axes.ts";
import { BY_DENSITY, BY_ENERGY, drawColourBar, drawGround } from "../plots/landscape.ts";
import { Layer } from "../plots/layer.ts";
import { drawLegend, type Entry } from "../plots/legend.ts";
import {
  type Box,
  clipped,
  type Drawing,
  label,
  line,
  type Pen,
  type Point,
  type Surface,
  specks,
} from "../plots/surface.ts";
import { chainColour } from "../plots/theme.ts";
import { inset } from "../plots/trace.ts";
import { compact } from "../ui/format.ts";
import type { Brush } from "./brush.ts";
import type { Session } from "./session.ts";
import { frameOf } from "./view.ts";

const NAMES = ["x", "y"];
const LOWEST_KL_POWER = -3;

function drawPoints(
  surface: Surface,
  plot: Box,
  [xRange, yRange]: [Range, Range],
  points: Float64Array,
  { colour, alpha = 1, width = 2 }: Pen,
): void {
  const [x, y] = [across(xRange, plot), upwards(yRange, plot)];
  const place = (index: number): Point => [x(points[2 * index] ?? 0), y(points[2 * index + 1] ?? 0)];
  clipped(surface, plot, () => specks(surface, colour, alpha, width, [0, points.length / 2], place));
}

export function modelFigure(session: Session, brush: Brush): Drawing {
  const layer = new Layer();
  return (surface) => {
    const [picture, view, home] = [session.picture.value, session.view.value, session.running.value?.home];
    if (!picture || !home) return;
    const { theme } = surface;
    const { plot, window } = frameOf(surface, view.window ?? home);
    const blank = session.isBlank.value;
    // The chains belong to the latest model, not to a snapshot.
    const showsChains = !view.hideChains && !blank && session.snapshot.value === undefined;

    layer.draw(surface, [picture, blank, showsChains, view.hideData, ...window.flat()], (still) => {
      const shade = picture.isDensity ? BY_DENSITY : BY_ENERGY;
      drawGround(still, plot, window, { ...(blank ? {} : picture), names: NAMES, shade });
      drawColourBar(
        still,
        picture.isDensity ? "p / max p" : "energy",
        picture.isDensity ? [1, 0.5, 0] : [0, ...picture.landscape.levels],
        shade,
      );
      const clouds: [boolean, string, Float64Array, Pen][] = [
        [!view.hideData, "data", picture.data, { colour: theme.ink, alpha: 0.5, width: 1.8 }],
        [showsChains, "the model’s samples", picture.chains, { colour: chainColour(theme, 0), width: 3.4 }],
      ];
      const shown = clouds.filter(([on]) => on);
      for (const [, , points, pen] of shown) drawPoints(still, plot, window, points, pen);
      drawLegend(
        still,
        "row",
        shown.map(([, text, , pen]) => ({ text, mark: "dot", pen })),
      );
    });

    const [x, y] = [across(window[0], plot), upwards(window[1], plot)];
    const wet = brush.wet.value.map(([a, b]): Point => [x(a), y(b)]);
    const pen = { colour: theme.ink, alpha: 0.25, width: 3 * (x(session.brushWidth.value) - x(0)) };
    clipped(surface, plot, () => line(surface, pen, [...wet.slice(0, 1), ...wet]));
    if (blank && wet.length === 0)
      label(surface, "Paint here", [plot.left + plot.width / 2, plot.top + plot.height / 2], {
        font: "20px system-ui, sans-serif",
      });
  };
}

export function comparedFigure(session: Session, method: "langevin" | "grid"): Drawing {
  return (surface) => {
    const [comparison, home] = [session.comparison.value, session.running.value?.home];
    if (!home) return;
    const { plot, window } = frameOf(surface, home);
    const pen = {
      colour: method === "grid" ? surface.theme.accent : chainColour(surface.theme, 0),
      alpha: 0.75,
      width: 2.6,
    };
    drawGround(surface, plot, window, { names: NAMES, shade: BY_ENERGY });
    if (typeof comparison === "object") drawPoints(surface, plot, window, comparison[method], pen);
    drawLegend(surface, "row", [
      { text: method === "grid" ? "draws from the grid" : "draws by Langevin", mark: "dot", pen },
    ]);
  };
}

interface Series extends Entry {
  pen: Pen;
  value(point: Likelihood): number;
}

/** Draws the series against the iteration, marks the snapshot on show, and returns the vertical scale. */
function drawCurves(surface: Surface, session: Session, range: Range, series: Series[]) {
  const curve = session.scores.value?.curve ?? [];
  const box = inset(surface, { top: 20 });
  const iterations: Range = [
    curve[0]?.iteration ?? 0,
    Math.max((curve[0]?.iteration ?? 0) + 100, curve.at(-1)?.iteration ?? 0),
  ];
  const [x, y] = [across(iterations, box), upwards(range, box)];
  const snapshot = session.snapshot.value;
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
    const values = (session.scores.value?.curve ?? [])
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
    const highest = max((session.scores.value?.curve ?? []).map(value).filter(Number.isFinite)) ?? 0;
    const range: Range = [LOWEST_KL_POWER - 0.1, Math.min(6, Math.max(0, highest) + 0.2)];
    const { box, y } = drawCurves(surface, session, range, [
      { text: "", pen: { colour: surface.theme.accent, width: 1.8 }, value },
    ]);
    drawLeftAxis(surface, box, powersAxis("nats", range, y));
  };
}
