// The main plot: a histogram for one unknown, and a landscape with its marginals for two.

import type { Range, Story } from "../api/index.ts";
import {
  across,
  drawBottomAxis,
  drawLeftAxis,
  linear,
  numberAxis,
  powersAxis,
  upwards,
  variableAxis,
} from "../plots/axes.ts";
import { drawCut } from "../plots/crowds.ts";
import { drawDivergences } from "../plots/divergences.ts";
import { type Curve, curvePen, drawHistogram, type Overlay, tallest } from "../plots/histogram.ts";
import { BY_ENERGY, drawColourBar, drawGround } from "../plots/landscape.ts";
import { Layer } from "../plots/layer.ts";
import { DIVERGENCE_ENTRY, drawLegend, type Entry } from "../plots/legend.ts";
import { drawStory, laneLevel } from "../plots/story.ts";
import {
  type Box,
  clipped,
  type Drawing,
  fill,
  label,
  line,
  type Point,
  panel,
  type Surface,
} from "../plots/surface.ts";
import { chainColour } from "../plots/theme.ts";
import { percent, plain } from "../ui/format.ts";
import { drawChains, drawScatter, drawTrails } from "./draw-chains.ts";
import { GAP, type Layout, layOut } from "./layout.ts";
import { type Backdrop, type Frame, NAMED_CHAINS } from "./protocol.ts";
import type { Session } from "./session.ts";
import { FASTEST_ANIMATED } from "./view.ts";

const LOG_AXIS_DECADES = 5.5;

interface Scene extends Layout {
  overlays: Overlay[];
  names: string[];
  divergent: Float64Array[];
  frame: Frame;
  backdrop: Backdrop;
  curves: Curve[];
  /** ULA's β. */
  power: number;
  story: Story | undefined;
  told: number;
}

export function mainFigure({ player, running, view, window: chosen, overlays }: Session): Drawing {
  const layer = new Layer();
  return (surface) => {
    const [frame, backdrop] = [player.frame.value, player.backdrop.value];
    // A new target is drawn when its first frame comes, not before.
    const { target, exact } = running.peek() ?? {};
    if (!frame || !backdrop || !target || !exact) return;
    const scene: Scene = {
      ...layOut(surface, chosen.value ?? backdrop.home),
      names: backdrop.names,
      divergent: player.figures.value?.divergent ?? [],
      overlays: overlays.value,
      frame,
      backdrop,
      curves: backdrop.curves.map((heights, axis) => ({
        heights,
        range: backdrop.window[axis] as Range,
        unsure: exact.status === "unsure",
      })),
      power: exact.power,
      // Particles have no colours of their own.
      story: frame.progress.member ? player.story.value && { ...player.story.value, chain: 0 } : player.story.value,
      told: player.told.value,
    };
    const [x, y] = scene.window;
    const { logAxis = false, speed } = view.value;
    if (x && y) drawPlane(surface, scene, x, y, layer, !player.playing.value || speed <= 4 * FASTEST_ANIMATED);
    else if (x) drawLine(surface, scene, x, logAxis);
  };
}

function legendOf({ theme }: Surface, { frame, curves: [curve], power }: Scene): Entry[] {
  const { iteration, warmup, member, finished } = frame.progress;
  const warming = iteration <= warmup && warmup > 0 && frame.histograms.length > 0;
  const bars =
    member && !finished
      ? `${member}s`
      : frame.histogramsAreNow && !member
        ? "chains now"
        : warming
          ? "warm-up"
          : "draws";
  const entries: Entry[] = [{ text: bars, mark: "bar", pen: { colour: theme.bars } }];
  if (!curve?.heights.length) return entries;
  const law = `${curve.unsure ? "best guess" : "exact"}${power === 1 ? "" : ` pᵝ, β = ${plain(power)}`}`;
  return [...entries, { text: law, mark: "line", pen: curvePen(theme, curve) }];
}

function drawLine(surface: Surface, scene: Scene, range: Range, logAxis: boolean): void {
  const { plot, band, frame, story, names } = scene;
  const [histogram, curve] = [frame.histograms[0], scene.curves[0] as Curve];
  const x = across(range, plot);
  const top = tallest(histogram, curve);
  const heights: Range = logAxis ? [Math.log10(top) - LOG_AXIS_DECADES, Math.log10(top) + 0.5] : [0, top];
  const y = upwards(heights, plot);
  const place = (value: number, density: number): Point => [
    x(value),
    y(logAxis ? Math.max(heights[0] - 1, Math.log10(density)) : density),
  ];
  const overlays = scene.overlays.map((overlay) => ({
    ...overlay,
    mark: "line" as const,
    pen: overlay.pen(surface.theme),
  }));
  clipped(surface, plot, () => {
    drawHistogram(surface, histogram, curve, place);
    for (const { pen, stretches } of overlays)
      for (const points of stretches)
        line(
          surface,
          pen,
          points.map((point) => place(...point)),
        );
    if (story) drawCut(surface, story, scene.told, curve, place, chainColour(surface.theme, story.chain));
  });
  drawLeftAxis(surface, plot, logAxis ? powersAxis("density", heights, y) : numberAxis("density", heights, y, 5));

  const lane: Box = { ...plot, top: plot.top + plot.height + GAP, height: band };
  fill(surface, surface.theme.rule, 0.35, () => surface.context.rect(lane.left, lane.top, lane.width, lane.height));
  label(surface, frame.progress.member ? "points" : "chains", [lane.left - 7, lane.top + band / 2], { align: "right" });
  const rise = linear([0, 1], lane.top + band - 14, 22 - band);
  const { chains } = frame.progress;
  // The watched chain runs along the floor of the lane. The others are spread out above it.
  const level = (chain: number) =>
    chains > NAMED_CHAINS ? laneLevel(chain) : ((chain - (story?.chain ?? 0) + chains) % chains) / chains;
  clipped(surface, lane, () => {
    drawChains(surface, frame, (chain) => [x(frame.positions[0]?.[chain] ?? 0), rise(level(chain))]);
  });
  // A ladder stands in the lane and reaches the top of the plot.
  const isTall = story?.parts.some(({ shape }) => shape === "ladder");
  const stage = isTall ? { ...plot, height: plot.height + GAP + band } : lane;
  const climb = linear([0, 1], rise(0), 22 - stage.height);
  if (story)
    clipped(surface, stage, () =>
      drawStory(surface, story, scene.told, ([value, height]) => [x(value), climb(height)], true),
    );
  drawBottomAxis(surface, lane, variableAxis(names[0] ?? "", range, x, 80));
  const off = histogram?.draws ? [{ text: `${percent(histogram.outside)} off the plot` }] : [];
  drawLegend(surface, "row", [...off, ...legendOf(surface, scene)]);
  panel(surface, { ...plot, top: plot.top + 4 }, (inside) => drawLegend(inside, "column", overlays));
}

function drawPlane(surface: Surface, scene: Scene, xRange: Range, yRange: Range, layer: Layer, trails: boolean): void {
  const { plot, band, frame, backdrop, story, names, power } = scene;
  const [x, y] = [across(xRange, plot), upwards(yRange, plot)];
  const place = ([a, b]: Point): Point => [x(a), y(b)];

  layer.draw(surface, [backdrop, ...xRange, ...yRange], (still) => {
    drawGround(still, plot, [xRange, yRange], { ...backdrop, names, shade: BY_ENERGY });
    if (backdrop.landscape)
      drawColourBar(still, power === 1 ? "energy" : "β·energy", [0, ...backdrop.landscape.levels], BY_ENERGY);
  });

  clipped(surface, plot, () => {
    drawScatter(surface, frame, place);
    drawDivergences(surface, scene.divergent[0] ?? [], scene.divergent[1] ?? [], place);
    if (trails) drawTrails(surface, frame, place);
    drawChains(surface, frame, (chain) => place([frame.positions[0]?.[chain] ?? 0, frame.positions[1]?.[chain] ?? 0]));
    if (story) drawStory(surface, story, scene.told, place, false);
  });

  const above: Box = { ...plot, top: 0, height: band };
  const beside: Box = { ...plot, left: plot.left + plot.width + GAP, width: band };
  [above, beside].forEach((box, axis) => {
    const [histogram, curve] = [frame.histograms[axis], scene.curves[axis] as Curve];
    const height = (box === above ? upwards : across)([0, tallest(histogram, curve)], box);
    clipped(surface, box, () =>
      drawHistogram(surface, histogram, curve, (value, density) =>
        box === above ? [x(value), height(density)] : [height(density), y(value)],
      ),
    );
  });
  const off = frame.histograms.flatMap(({ outside }, axis) =>
    outside >= 0.005 ? [`${percent(outside)} of ${names[axis]} off the plot`] : [],
  );
  drawLegend(surface, "column", [
    ...legendOf(surface, scene),
    ...(scene.divergent[0]?.length ? [DIVERGENCE_ENTRY] : []),
  ]);
  off.forEach(
    (text, row) =>
      void label(surface, text, [plot.left + 8, plot.top + 13 + 15 * row], {
        align: "left",
        colour: surface.theme.ink,
      }),
  );
}
