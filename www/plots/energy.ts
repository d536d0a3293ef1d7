// How the energy of one Hamiltonian trajectory is shared out.

import { extent, max, min } from "d3-array";
import type { Range } from "../api/index.ts";
import { roughly } from "../ui/format.ts";
import { across, drawBottomAxis, drawLeftAxis, inset, numberAxis, upwards } from "./axes.ts";
import { drawLegend } from "./legend.ts";
import { clipped, line, type Point, type Surface } from "./surface.ts";

/** Each row holds the step, the potential energy and the total. */
export function drawEnergy(surface: Surface, rows: [number, number, number][]): void {
  const [start] = rows;
  if (!start) return;
  const ordered = rows.toSorted((a, b) => a[0] - b[0]);
  // The potential has an arbitrary constant, so it is measured from its lowest point here.
  const floor = min(rows, ([, potential]) => (Number.isFinite(potential) ? potential : undefined)) ?? 0;
  // A trajectory that diverges leaves through the top.
  const highest = Math.min(max(rows, ([, , total]) => total - floor) ?? 1, 3 * (start[2] - floor) + 10);
  const [steps, range]: [Range, Range] = [extent(rows, ([step]) => step) as Range, [0, 1.1 * highest || 1]];
  const box = inset(surface, { top: 18 });
  const [x, y] = [across(steps, box), upwards(range, box)];
  const { theme } = surface;
  const series = [
    { text: "potential", pen: { colour: theme.accent, width: 1.4 }, of: (potential: number) => potential - floor },
    {
      text: "kinetic",
      pen: { colour: theme.warning, width: 1.4, dash: [3, 3] },
      of: (potential: number, total: number) => total - potential,
    },
    { text: "total", pen: { colour: theme.ink, width: 2 }, of: (_: number, total: number) => total - floor },
  ];
  clipped(surface, box, () => {
    for (const { pen, of } of series)
      line(
        surface,
        pen,
        ordered.map(([step, potential, total]): Point => [x(step), y(of(potential, total))]),
      );
  });
  drawLegend(
    surface,
    "row",
    series.map(({ text, pen }) => ({ text, pen, mark: "line" })),
  );
  drawBottomAxis(surface, box, numberAxis("leapfrog step", steps, x, Math.min(4, steps[1] - steps[0])), 27);
  drawLeftAxis(surface, box, numberAxis("energy", range, y, 2));
}

export function describeEnergy(rows: [number, number, number][]): string | undefined {
  if (rows.length === 0) return undefined;
  const [potential, total] = [1, 2].map((part) => {
    const [low = Number.NaN, high = Number.NaN] = extent(rows, (row) => row[part]);
    return Number.isFinite(high - low) ? `by ${roughly(high - low)}` : "without limit";
  });
  return `Over ${rows.length - 1} leapfrog steps, the potential energy varies ${potential} and the total ${total}.`;
}
