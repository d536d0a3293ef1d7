// Each contest has the same work done by Mixwell, in Chromium, and by a peer.
// A side gives, for each seed, its `seconds`, how much `work` that bought, and `checks` that the other side must match.

import { deviation, mean, min } from "d3-array";
import { diagnose, Run, Trainer } from "mixwell";
import { BANANA } from "../api.js";
import { inBrowser } from "./browser.js";
import { MODELS } from "./models.js";
import { FOLDER, inPython, installFromNpm } from "./native.js";
import { peak } from "./peak.js";
import { jaxJsTraining, tensorFlowTraining } from "./web-training.js";

const WARMUP_MILLISECONDS = 2000;

/**
 * No peer is timed while it compiles. A browser goes on optimising in the background, on this same core, so the first
 * seed is run untimed for a while. The time of its very first run is kept.
 */
function withWarmup(site, work, job) {
  const warmed = `async (mixwell, job) => {
    const work = ${work};
    const once = async () => (await work(mixwell, { ...job, seeds: job.seeds.slice(0, 1) }))[0].seconds;
    const [until, coldSeconds] = [performance.now() + ${WARMUP_MILLISECONDS}, await once()];
    while (performance.now() < until) await once();
    await new Promise((resolve) => setTimeout(resolve, 300));
    return (await work(mixwell, job)).map((result) => ({ ...result, coldSeconds }));
  }`;
  return inBrowser(site, warmed, job);
}

function sampling({ Run, samplerCode }, { experiment, asCode, iterations, summarise, seeds }) {
  const sampler = asCode ? { kind: "custom", code: samplerCode(experiment.sampler) } : experiment.sampler;
  return seeds.map((seed) => {
    const began = performance.now();
    const run = new Run({ ...experiment, sampler, seed });
    // Without warm-up, it is steps that are being timed, and not the quadrature that comes before them.
    const stepped = experiment.warmup === 0 ? performance.now() : began;
    run.step(iterations);
    const seconds = (performance.now() - stepped) / 1000;
    const { variables, acceptance } = run.summary({ quick: !summarise });
    run.free();
    return { seconds, variables, acceptance };
  });
}

function posterior(makeModel) {
  const scored = (seconds, figures) => ({
    seconds,
    work: min(figures, ({ essBulk }) => essBulk),
    checks: figures.slice(0, 2).flatMap(({ mean, sd }) => [mean, sd]),
  });
  return {
    peer: "stanli",
    unit: "least ESS",
    async ours(site, seeds) {
      const { target, data } = makeModel();
      const results = await withWarmup(site, sampling, {
        experiment: { target, data, sampler: { kind: "nuts" } },
        iterations: 2000,
        summarise: true,
        seeds,
      });
      return results.map(({ seconds, coldSeconds, variables }) => ({
        ...scored(seconds, Object.values(variables)),
        coldSeconds,
      }));
    },
    theirs(_, seeds) {
      const { stan, stanData } = makeModel();
      return inPython("stanli_nuts", { stan, stanData, seeds }).map(({ seconds, draws }) =>
        scored(seconds, Object.values(draws).map(diagnose)),
      );
    },
  };
}

function steps(peer, script, { asCode, chains, iterations, theirIterations = iterations, sampler }) {
  const experiment = { target: BANANA, sampler, chains, warmup: 0, start: [[0, 0]] };
  return {
    peer,
    unit: "steps",
    ours: async (site, seeds) =>
      (await withWarmup(site, sampling, { experiment, asCode, iterations, seeds })).map(
        ({ seconds, variables, acceptance }) => ({
          seconds,
          work: chains * iterations,
          checks: [acceptance, variables.y.mean],
        }),
      ),
    theirs: (_, seeds) =>
      inPython(script, { ...sampler, chains, iterations: theirIterations, seeds }).map((result) => ({
        ...result,
        work: chains * theirIterations,
      })),
  };
}

const hmc = (chains, iterations) =>
  steps("BlackJAX", "blackjax_hmc", {
    chains,
    iterations,
    sampler: { kind: "hmc", step: 0.15, leapfrogs: 20, jitter: 0 },
  });

const TRAINING = { width: 64, chains: 256, steps: 20, epsilon: 0.01, rate: 0.001, iterations: 100 };

function training(peer, run) {
  // Both sides get data that are already standardised, so that their samples can be compared.
  const job = (seeds) => {
    const trainer = new Trainer({ dataset: "moons" });
    const points = Array.from(trainer.data(5000));
    trainer.free();
    const axes = [0, 1]
      .map((axis) => points.filter((_, at) => at % 2 === axis))
      .map((values) => [mean(values), deviation(values)]);
    return {
      ...TRAINING,
      folder: FOLDER,
      seeds,
      data: points.map((value, at) => (value - axes[at % 2][0]) / axes[at % 2][1]),
    };
  };
  const scored = ({ seconds, samples }) => ({ seconds, work: TRAINING.iterations, checks: [mean(samples, Math.abs)] });
  const ours = ({ Trainer }, { data, width, chains, steps, epsilon, rate, iterations, seeds }) =>
    seeds.map((seed) => {
      const [x, y] = [0, 1].map((axis) => data.filter((_, at) => at % 2 === axis));
      const settings = { width, depth: 2, chains, batch: chains, steps, step: epsilon, optimizer: "adam", rate };
      const trainer = new Trainer({ data: { x, y }, recipe: "textbook", seed, ...settings });
      const began = performance.now();
      trainer.step(iterations);
      return { seconds: (performance.now() - began) / 1000, samples: Array.from(trainer.chains()) };
    });
  return {
    peer,
    unit: "iterations",
    ours: async (site, seeds) => (await withWarmup(site, ours, job(seeds))).map(scored),
    theirs: async (site, seeds) => (await run(site, job(seeds))).map(scored),
  };
}

/** Only the products with the weights count: two passes for each Langevin step, and three for the loss. */
function shareOfPeak() {
  const { width, chains, steps, iterations } = TRAINING;
  const work = (iterations * chains * (2 * steps + 2 * 3) * 2 * width * (width + 3)) / 1e9;
  const ours = async (site, seeds) =>
    (await training().ours(site, seeds)).map(({ seconds }) => ({ seconds, work, checks: [] }));
  return { peer: "peak", unit: "GFLOP", ours, theirs: peak };
}

const onTheWeb =
  (work, ...packages) =>
  (site, job) => {
    installFromNpm(...packages);
    return withWarmup(site, work, job);
  };

function diagnostics() {
  const job = (seeds) => {
    const run = new Run({ target: BANANA, sampler: { kind: "mala" } });
    run.step(101_000);
    const chains = run.draws("y").map((chain) => Array.from(chain));
    run.free();
    return { chains, seeds };
  };
  const ours = ({ diagnose }, { chains, seeds }) => {
    const arrays = chains.map((chain) => Float64Array.from(chain));
    return seeds.map(() => {
      const began = performance.now();
      const { rhat, essBulk, essTail } = diagnose(arrays);
      return { seconds: (performance.now() - began) / 1000, checks: [rhat, essBulk, essTail] };
    });
  };
  return {
    peer: "ArviZ",
    unit: "calls",
    ours: (site, seeds) => withWarmup(site, ours, job(seeds)),
    theirs: (_, seeds) => inPython("arviz_diagnose", job(seeds)),
  };
}

export const CONTESTS = {
  ...Object.fromEntries(Object.entries(MODELS).map(([name, model]) => [`NUTS: ${name}`, posterior(model)])),
  "HMC: 1 chain": hmc(1, 100_000),
  "HMC: 1,024 chains": hmc(1024, 500),
  "a student's MALA": steps("NumPy", "numpy_mala", {
    asCode: true,
    chains: 1,
    iterations: 500_000,
    theirIterations: 30_000,
    sampler: { kind: "mala", step: 0.1 },
  }),
  "training, against TensorFlow.js": training(
    "TensorFlow.js",
    onTheWeb(tensorFlowTraining, "@tensorflow/tfjs-core", "@tensorflow/tfjs-backend-wasm"),
  ),
  "training, against jax-js": training("jax-js", onTheWeb(jaxJsTraining, "@jax-js/jax")),
  "training, against PyTorch": training("PyTorch", (_, job) => inPython("torch_training", job)),
  "training, against JAX": training("JAX", (_, job) => inPython("jax_training", job)),
  "training, against the core's peak": shareOfPeak(),
  "R-hat and ESS of 4 × 100,000 draws": diagnostics(),
};
