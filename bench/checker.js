// The time of a verdict, and how often right code is failed. Each of `SEEDS` seeds checks one right sampler, taking the
// questions below in turn.

import { checkSampler, init, samplerCode } from "mixwell";
import { median, worst } from "./statistics.js";

const SLICE = `for i in 1:dim {
  level = logp(x) + log(rand())
  lo = x; lo[i] -= rand()
  hi = lo; hi[i] += 1
  while logp(lo) > level { lo[i] -= 1 }
  while logp(hi) > level { hi[i] += 1 }
  y = lo + rand() * (hi - lo)
  while logp(y) <= level {
    if y[i] < x[i] { lo = y } else { hi = y }
    y = lo + rand() * (hi - lo)
  }
  x = y
}`;
const walk = () => samplerCode({ kind: "rwm", step: 1 });
const hmc = (leapfrogs) => samplerCode({ kind: "hmc", step: 0.3, leapfrogs });

const questions = () => ({
  "any target, MALA": { code: samplerCode({ kind: "mala", step: 0.5 }) },
  "any target, slice sampling": { code: SLICE },
  "any target, HMC with 40 leapfrogs": { code: hmc(40) },
  "any target, a lazy random walk": {
    code: "y = x + randn(dim)\nif rand() < 0.1 * min(1, exp(logp(y) - logp(x))) { x = y }",
  },
  "Student's t, random walk": { code: walk(), target: "x ~ student_t(3, 0, 1)" },
  "banana, random walk": { code: walk(), target: "x ~ normal(0, 1)\ny ~ normal(x^2/2, 0.5)" },
  "unit square, Gibbs": {
    kind: "gibbs",
    code: "draw(rate) = -log1p(rand() * expm1(-rate))/rate\nx = draw(y)\ny = draw(x)",
    target: "param x, y in (0, 1)\nlogp = -x*y",
  },
  "improper, Gibbs": {
    kind: "gibbs",
    code: "x = -log(rand())/y\ny = -log(rand())/x",
    target: "param x, y > 0\nlogp = -x*y",
  },
  "against ULA": {
    code: samplerCode({ kind: "ula" }),
    given: { gamma: [0.1, 2] },
    against: { kind: "ula", step: "gamma" },
  },
  "against HMC": {
    code: hmc(5),
    given: { epsilon: [0.2, 0.8], L: { range: [1, 40], integer: true } },
    against: { kind: "hmc", step: "epsilon", leapfrogs: "L" },
  },
});

export async function timeChecker() {
  await init();
  const asked = Object.entries(questions());
  const results = asked.map(() => []);
  for (let seed = 1; seed <= Math.max(asked.length, process.env.SEEDS ?? 0); seed++) {
    const [at, before] = [(seed - 1) % asked.length, process.cpuUsage()];
    const { outcome, resolution } = checkSampler({ ...asked[at][1], seed });
    results[at].push({ outcome, resolution, seconds: process.cpuUsage(before).user / 1e6 });
  }
  const row = (verdicts) => ({
    "median CPU s": median(verdicts.map(({ seconds }) => seconds)),
    "worst CPU s": worst(verdicts.map(({ seconds }) => seconds)),
    "resolution, %": median(verdicts.map(({ resolution }) => 100 * resolution)),
    "false alarms": `${verdicts.filter(({ outcome }) => outcome !== "passed").length} of ${verdicts.length}`,
  });
  return Object.fromEntries(asked.map(([name], at) => [name, row(results[at])]));
}
