// The gallery's scenes. Each is an ordinary experiment and view, as a link holds them.

import type { Experiment } from "../../api/index.ts";
import { MODELS } from "../models.ts";
import { PRESETS } from "../presets.ts";
import type { View } from "../view.ts";

export interface Scene {
  title: string;
  lesson: string;
  experiment: Experiment;
  view: View;
  /** Its picture is of the run after this many iterations, warm-up included, and with `step` of the next one too. */
  picture: { iterations: number; step?: boolean; traceOf?: string };
}

const TWO_MODES = `slider gap = 5 in [1, 12]
left = normal_lpdf(x, -gap, 0.7)
right = normal_lpdf(x, gap, 0.7)
logp = log_mix(0.6, left, right)`;

const ISLANDS = { target: PRESETS.Mixture, sliders: { sigma: 0.3 } };
const RIDGE = { target: PRESETS["Correlated normal"], sliders: { rho: 0.98 } };

export const SCENES: Scene[] = [
  {
    title: "ULA’s bias",
    lesson: "With no accept step, a step of 1 doubles the variance, however long it runs. Switch to MALA to mend it.",
    experiment: { target: PRESETS.Normal, sampler: { kind: "ula", step: 1 } },
    view: { speed: 3000 },
    picture: { iterations: 8000 },
  },
  {
    title: "A slice through the density",
    lesson: "Cut at a random height, step out until both ends are outside, and shrink at every miss.",
    experiment: { target: PRESETS["Double well"], sampler: { kind: "slice", step: 2.5 }, chains: 1 },
    view: { speed: 0.3 },
    picture: { iterations: 3000, step: true },
  },
  {
    title: "Gibbs crawls on a ridge",
    lesson: "Every move is accepted, but it follows an axis, so a strong correlation leaves it almost no room.",
    experiment: { ...RIDGE, sampler: { kind: "gibbs" }, chains: 1, warmup: 0, start: [[-2, -2]] },
    view: { speed: 2 },
    picture: { iterations: 25, step: true },
  },
  {
    title: "Learning the covariance",
    lesson: "During warm-up, adaptive Metropolis turns its round proposal into an ellipse that lies along the ridge.",
    experiment: { ...RIDGE, sampler: { kind: "adaptive" }, warmup: 200 },
    view: { speed: 3, watchWarmup: true },
    picture: { iterations: 260, step: true },
  },
  {
    title: "NUTS knows when to stop",
    lesson: "The trajectory doubles, forwards or backwards, until its ends begin to come together again.",
    experiment: { target: PRESETS.Donut, sampler: { kind: "nuts", step: 0.12, mass: 1 }, chains: 1 },
    view: { speed: 0.4 },
    picture: { iterations: 1150, step: true },
  },
  {
    title: "The funnel defeats HMC",
    lesson: "A step that suits the mouth diverges in the neck, so the draws never reach the bottom.",
    experiment: { target: PRESETS["Neal’s funnel"], sampler: { kind: "hmc", step: 0.6 }, start: [[0, 2]] },
    view: { speed: 500, watchWarmup: false },
    picture: { iterations: 2000 },
  },
  {
    title: "A random walk against HMC",
    lesson:
      "In 100 dimensions and at the same cost, the walk drifts slowly where HMC crosses the whole target in a move or two.",
    experiment: {
      target: MODELS["Normal in 100 dimensions"].text,
      sampler: { kind: "hmc", step: 0.013, leapfrogs: 150, jitter: 0.2 },
      chains: 2,
      warmup: 0,
      start: [Array(100).fill(0)],
    },
    view: {
      speed: 30,
      tab: "Compare",
      comparison: {
        contenders: [
          { sampler: { kind: "rwm", step: 0.022 } },
          { sampler: { kind: "hmc", step: 0.013, leapfrogs: 150, jitter: 0.2 } },
        ],
        evaluations: 600_000,
        shown: "z[100]",
      },
    },
    picture: { iterations: 15_000, traceOf: "z[100]" },
  },
  {
    title: "It looks converged, and is not",
    lesson: "Four chains that start together agree perfectly, with R-hat at 1.00, and miss two fifths of the target.",
    experiment: { target: TWO_MODES, sampler: { kind: "nuts" }, start: [[-5]] },
    view: { speed: 500, watchWarmup: false },
    picture: { iterations: 3000 },
  },
  {
    title: "Tempering crosses the gap",
    lesson: "From the same start, hot rungs roam over both modes, and swaps hand their points down to the cold one.",
    experiment: { target: TWO_MODES, sampler: { kind: "tempering" }, start: [[-5]] },
    view: { speed: 1, watchWarmup: false },
    picture: { iterations: 3000, step: true },
  },
  {
    title: "Particles that repel",
    lesson: "SVGD uses no noise: 200 particles start at one point, and push each other into the target’s shape.",
    experiment: { target: PRESETS.Banana, sampler: { kind: "svgd" }, chains: 200, start: [[0, 3]] },
    view: { speed: 12 },
    picture: { iterations: 150 },
  },
  {
    title: "Cooling a cloud",
    lesson: "SMC reweights its particles at each temperature, so every island ends with its right share.",
    experiment: { ...ISLANDS, sampler: { kind: "smc", reference: "normal(0, 2)" }, chains: 600 },
    view: { speed: 0.3 },
    picture: { iterations: 1, step: true },
  },
  {
    title: "Closing in on the peaks",
    lesson: "Nested sampling keeps replacing its worst point, and adds up the evidence as the rest draw together.",
    experiment: { ...ISLANDS, sampler: { kind: "nested", reference: "normal(0, 2)" }, chains: 400 },
    view: { speed: 120 },
    picture: { iterations: 450, step: true },
  },
];
