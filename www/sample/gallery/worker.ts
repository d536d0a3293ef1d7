// Runs each scene briefly, for its picture.

import { type Histogram, type Landscape, type Range, Run, type Story } from "../../api/index.ts";
import type { Curve } from "../../plots/histogram.ts";
import type { Size } from "../../plots/surface.ts";
import { gridFor, withEqualUnits } from "../../plots/window.ts";
import { serve } from "../../worker/serve.ts";
import type { Scene } from "./scenes.ts";

export interface Sketch {
  window: readonly Range[];
  story?: Story;
  line?: { histogram: Histogram; curve: Curve };
  plane?: { landscape: Landscape; draws: Float64Array[]; divergent: Float64Array[] };
  /** One for each contender, at the same cost. */
  traces?: number[][];
}

const MOST_DRAWS = 700;

function traces({ experiment, view, picture }: Scene, name: string): Sketch {
  const traceOf = ({ sampler }: Pick<Scene["experiment"], "sampler">) => {
    const run = new Run({ ...experiment, sampler, chains: 1 });
    run.step(picture.iterations, { untilEvaluations: picture.iterations });
    const [trace = []] = run.trace(name, 150, { whole: true }).chains;
    run.free();
    return trace;
  };
  return { window: [], traces: view.comparison?.contenders.map(traceOf) };
}

function sketch(scene: Scene, size: Size): Sketch {
  const { experiment, picture } = scene;
  if (picture.traceOf) return traces(scene, picture.traceOf);
  const run = new Run(experiment);
  try {
    run.step(picture.iterations);
    const names = run.names();
    const [x, y] = names.map((name) => run.window(name)) as [Range, Range?];
    const draws = names.map((name) => run.scatter(name, MOST_DRAWS));
    const told = picture.step ? run.watch() : undefined;
    const story = told && { ...told, chain: 0 };
    if (!y) {
      const curve = { range: x, heights: run.exactCurve("x", x, 200), unsure: false };
      return { window: [x], story, line: { histogram: run.histogram("x", x), curve } };
    }
    const window = withEqualUnits(x, y, size) as [Range, Range];
    const landscape = run.landscape(...window, ...gridFor(size, 2));
    return { window, story, plane: { landscape, draws, divergent: names.map((name) => run.divergentDraws(name)) } };
  } finally {
    run.free();
  }
}

const methods = { sketch };

export type GalleryWorker = typeof methods;

serve(methods);
