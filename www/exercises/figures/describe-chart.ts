// A general figure in words.

import { greatest } from "d3-array";
import type { Range } from "../../api/index.ts";
import { barsOf, courseOf, extentOf, readOff, sentences, spanOf } from "../../plots/words.ts";
import { count, roughly } from "../../ui/format.ts";
import type { Chart, Shape } from "../engine/chart.ts";
import { stretches } from "./draw-chart.ts";

function wordsFor(shape: Shape, range: Range): string {
  if (shape.is === "histogram") return barsOf(shape.histogram);
  if (shape.is === "mark") return `marked at ${shape.places.map((place) => roughly(place, 3)).join(", ")}`;
  if (shape.is === "contour") return `contours over heights ${spanOf(shape.landscape.y)}`;
  if ("points" in shape) {
    const [across, up] = [shape.points.map(([x]) => x), shape.points.map(([, y]) => y)];
    const end = shape.is === "path" && shape.points.at(-1)?.map((value) => roughly(value, 3));
    const ending = end ? `, ending at (${end.join(", ")})` : "";
    return `${count(across.length)} points, across ${extentOf(across)} and up ${extentOf(up)}${ending}`;
  }
  const points = stretches(shape.heights, range).flat();
  const top = greatest(points, ([, height]) => height);
  return courseOf(points) + (top ? `, and at most ${roughly(top[1], 3)} at ${readOff(top[0], range)}` : "");
}

export function describeChart({ x, shapes }: Pick<Chart, "x" | "shapes">, names: string[]): string | undefined {
  const [across = "", up] = names.map((name) => name.replaceAll("_", " "));
  return (
    x &&
    sentences(
      `A plot ${up ? `of ${up} ` : ""}against ${across}, ${spanOf(x)}`,
      ...shapes.map((shape) => `${shape.name}: ${wordsFor(shape, x)}`),
    )
  );
}
