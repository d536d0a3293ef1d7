// Where trajectories diverged. The mark has a shape of its own, so that colour is not needed to find it.

import { fill, type Point, type Surface, stroke, through } from "./surface.ts";

export function drawDiamonds(surface: Surface, points: Point[], radius = 4): void {
  const trace = () => {
    for (const [x, y] of points) {
      through(surface, [
        [x - radius, y],
        [x, y - radius],
        [x + radius, y],
        [x, y + radius],
        [x - radius, y],
      ]);
    }
  };
  stroke(surface, { colour: surface.theme.paper, width: 2 }, trace);
  fill(surface, surface.theme.danger, 1, trace);
}

export function drawDivergences(
  surface: Surface,
  xs: ArrayLike<number>,
  ys: ArrayLike<number>,
  place: (point: Point) => Point,
  radius?: number,
): void {
  if (xs.length > 0)
    drawDiamonds(
      surface,
      Array.from(xs, (x, at) => place([x, ys[at] ?? 0])),
      radius,
    );
}
