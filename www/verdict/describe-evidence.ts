import { greatest, zip } from "d3-array";
import { courseOf, extentOf, sentences } from "../plots/words.ts";
import { roughly } from "../ui/format.ts";
import type { Evidence } from "./draw-evidence.ts";

export function describeEvidence({ xLabel, yLabel, series }: Evidence): string {
  const words = series.map(({ label, mark, x, y }) => {
    if (mark === "dots") return `${label}: ${xLabel} ${extentOf(x)}, and ${yLabel} ${extentOf(y)}`;
    const points = zip(x, y) as [number, number][];
    const [at = Number.NaN, height = Number.NaN] = greatest(points, ([, value]) => value) ?? [];
    return `${label}: ${courseOf(points)}, and at most ${roughly(height, 3)} at ${roughly(at, 3)}`;
  });
  return sentences(`A plot of ${yLabel} against ${xLabel}`, ...words);
}
