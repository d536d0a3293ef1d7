import type { Range } from "../api/index.ts";
import { across, upwards } from "../plots/axes.ts";
import { BY_DENSITY, BY_ENERGY, drawColourBar, drawGround } from "../plots/landscape.ts";
import { Layer } from "../plots/layer.ts";
import { drawLegend } from "../plots/legend.ts";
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
import type { Brush } from "./brush.ts";
import type { Session } from "./session.ts";
import { frameOf } from "./view.ts";

const NAMES = ["x", "y"];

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
    const [picture, view, home] = [session.player.picture.value, session.view.value, session.running.value?.home];
    if (!picture || !home) return;
    const { theme } = surface;
    const { plot, window } = frameOf(surface, view.window ?? home);
    const blank = session.isBlank.value;
    // The chains belong to the latest model, not to a snapshot.
    const showsChains = !view.hideChains && !blank && session.player.snapshot.value === undefined;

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
    const [comparison, home] = [session.player.comparison.value, session.running.value?.home];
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
