// Every feature of the API, at any size. A case is its two sizes, and a function that prepares and returns the work to time.

import { checkFormula, diagnose, Run, readTable, samplerCode, samplers, Trainer, toLink } from "mixwell";
import { BANANA } from "../api.js";
import { coin, grouped, linearModel, regression, stream } from "../peers/models.js";

const column = (length, value) => Float64Array.from({ length }, (_, row) => value(row));

/** Compiling, quadrature, warm-up, the draws and their summary. */
const sampling =
  (experiment, iterations, quick = false) =>
  () => {
    const run = new Run({ warmup: Math.min(1000, iterations / 2), ...experiment });
    run.step(iterations);
    run.summary({ quick });
    run.free();
  };

function stepped(iterations) {
  const run = new Run({ target: BANANA, sampler: { kind: "mala" }, warmup: 200 });
  run.step(200 + iterations);
  return run;
}

const SKEWED = "x ~ student_t(5, 1, 2)\ny ~ normal(sin(x), 0.7)";
const SETTINGS = {
  ula: { step: 0.05 },
  rejection: { proposal: "cauchy(1, 3)" },
  independence: { proposal: "cauchy(1, 3)" },
};

function samplerCases() {
  return samplers().flatMap(({ kind, population }) => {
    const sampler = { kind, ...SETTINGS[kind], ...(kind === "custom" && { code: samplerCode({ kind: "mala" }) }) };
    const target = kind === "rejection" ? "x ~ student_t(5, 1, 2)" : SKEWED;
    if (population) {
      const work = (chains) => sampling({ target, sampler, chains }, population.ends ? 1e6 : 200);
      return [[`${kind}: particles`, [100, work]]];
    }
    return [
      [
        `${kind}: iterations`,
        [kind === "gibbs" ? 500 : 10_000, (iterations) => sampling({ target, sampler }, iterations)],
      ],
      [`${kind}: chains`, [kind === "gibbs" ? 10 : 200, (chains) => sampling({ target, sampler, chains }, 200)]],
    ];
  });
}

/** Each has parameters that differ from row to row, through `m`, or its exponential `r`, or its inverse logit `p`. */
const LAWS = {
  "normal(m, s)": "real",
  "normal(a, r)": "real",
  "student_t(1 + s, m, s)": "real",
  "cauchy(m, s)": "real",
  "laplace(m, s)": "real",
  "logistic(m, s)": "real",
  "lognormal(m, s)": "unit",
  "uniform(-r, 1 + r)": "unit",
  "exponential(r)": "unit",
  "gamma(s, s/r)": "unit",
  "inv_gamma(s, r)": "unit",
  "beta(s*p, s*(1 - p))": "unit",
  "chi_square(r)": "unit",
  "bernoulli(p)": "binary",
  "bernoulli_logit(m)": "binary",
  "binomial(3, p)": "binary",
  "binomial_logit(3, m)": "binary",
  "poisson(r)": "binary",
  "poisson_log(m)": "binary",
};

function gradients(law, support) {
  return (rows) => {
    const random = stream(rows);
    const draw = { real: random.normal, unit: random.uniform, binary: () => coin(0, random) }[support];
    const target = `param a, b\nparam s > 0\ns ~ gamma(2, 1)\nm = a + b*x\nr = exp(m)\np = inv_logit(m)\ny ~ ${law}`;
    const data = { x: column(rows, random.normal), y: column(rows, draw) };
    return sampling({ target, data, sampler: { kind: "ula", step: 1e-7 }, chains: 1, start: [[0, 0, 1]] }, 2000);
  };
}

const nuts = ({ target, data }, iterations) => sampling({ target, data, sampler: { kind: "nuts" } }, iterations);
const logistic = (rows, predictors) =>
  linearModel(regression(rows, predictors, coin), { ours: "bernoulli_logit(ETA)" });

function table(rows) {
  const { normal } = stream(rows);
  const lines = Array.from({ length: rows }, (_, row) => `${row},${normal().toFixed(4)},${normal()},site ${row % 7}`);
  return new TextEncoder().encode(`id,x,y,group\n${lines.join("\n")}`);
}

/** `make` prepares what `use` is then timed on. */
const on = (make, use) => (size) => use.bind(null, make(size), size);
const exact = (target) => (size) => () => new Run({ target: target(size), sampler: { kind: "mala" } }).free();

export const cases = () => ({
  ...Object.fromEntries(samplerCases()),
  ...Object.fromEntries(
    Object.entries(LAWS).map(([law, support]) => [`2,000 gradients of ${law}: rows`, [500, gradients(law, support)]]),
  ),
  "NUTS, independent normals: unknowns": [
    100,
    (count) => nuts({ target: `param z[${count}]\nz ~ normal(0, 1:${count})` }, 1000),
  ],
  "NUTS, a random walk: unknowns": [
    100,
    (count) => {
      const target = `param z[${count}]\nlogp = -sum((z[2:${count}] - z[1:${count - 1}])^2)\ny ~ normal(z, 1)`;
      return nuts({ target, data: { y: column(count, Math.sin) } }, 1000);
    },
  ],
  "NUTS, grouped normal: groups of 20": [99, (groups) => nuts(grouped(20 * groups, groups, false), 400)],
  "NUTS, grouped logistic: groups of 20": [99, (groups) => nuts(grouped(20 * groups, groups, true), 200)],
  "NUTS, logistic on 3 predictors: rows": [20_000, (rows) => nuts(logistic(rows, 3), 40)],
  "NUTS, logistic on 1,000 rows: predictors": [10, (predictors) => nuts(logistic(1000, predictors), 200)],
  "NUTS, linear on 5 predictors: rows": [
    20_000,
    (rows) =>
      nuts(
        linearModel(
          regression(rows, 5, (eta, { normal }) => eta + normal()),
          { scale: true, ours: "normal(ETA, sigma)" },
        ),
        2000,
      ),
  ],
  "a run past the store: iterations": [
    1e6,
    (iterations) => sampling({ target: SKEWED, sampler: { kind: "rwm" } }, iterations, true),
  ],
  "quadrature, 1-D: ripples": [10, exact((ripples) => `logp = -x^2/2 + sin(${ripples}x)`)],
  "quadrature, 2-D: modes": [
    3,
    exact((modes) => `k = 1:${modes}\ndensity = sum(exp(-((x - 3cos(k))^2 + (y - 3sin(k))^2)/0.3))`),
  ],
  "quadrature, 2-D posterior: rows": [
    100,
    (rows) => {
      const data = { v: column(rows, stream(rows).normal) };
      return () => new Run({ target: "param m\nparam s > 0\nv ~ student_t(4, m, s)", data, sampler: { kind: "mala" } });
    },
  ],
  "landscape: cells": [
    40_000,
    on(
      () => stepped(0),
      (run, cells) => run.landscape([-1, 1], [-1, 2], Math.round(cells ** 0.5), Math.round(cells ** 0.5)),
    ),
  ],
  "summary(): draws": [
    100_000,
    on(
      (draws) => stepped(draws / 4),
      (run) => run.summary(),
    ),
  ],
  "csv(): draws": [
    100_000,
    on(
      (draws) => stepped(draws / 4),
      (run) => run.csv(),
    ),
  ],
  "diagnose(): draws": [
    100_000,
    on(
      (draws) => stepped(draws / 4).draws("y"),
      (chains) => diagnose(chains),
    ),
  ],
  "readTable(), 4 columns: rows": [20_000, on(table, (bytes) => readTable(bytes))],
  "toLink(): rows": [
    5000,
    on(
      (rows) => logistic(rows, 1),
      ({ target, data }) => toLink({ target, data }),
    ),
  ],
  "checkFormula(): terms": [
    10,
    (terms) => () => {
      const expected = Array.from({ length: terms }, (_, at) => `sin(${at + 1}x)`).join(" + ");
      checkFormula({ expected, answer: `0 + ${expected}`, variables: { x: [0, 1] } });
    },
  ],
  "new Trainer: points": [
    20_000,
    (points) => {
      const { normal } = stream(points);
      const data = { x: column(points, normal), y: column(points, normal) };
      return () => new Trainer({ data });
    },
  ],
  "training: chains": [
    256,
    on(
      (chains) => new Trainer({ dataset: "moons", chains, batch: chains }),
      (trainer) => trainer.step(100),
    ),
  ],
  "trainer.sample(): points": [
    100_000,
    on(
      () => new Trainer({ dataset: "moons" }),
      (trainer, points) => trainer.sample(points, "grid"),
    ),
  ],
});
