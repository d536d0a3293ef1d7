import { describeTarget, diagnose, init, Run, samplers } from "mixwell";
import { beforeAll, expect, test } from "vitest";
import { PRESETS } from "../../www/sample/presets.ts";

const normal = { target: "logp = -x^2/2", sampler: { kind: "mala", step: 0.5 } };

function stepped(experiment, iterations) {
  const run = new Run(experiment);
  run.step(iterations);
  return run;
}

beforeAll(async () => {
  expect(() => new Run(normal)).toThrow("await init()");
  await init();
});

test("a run gives draws without warm-up, and a summary of them", () => {
  const run = stepped(normal, 11_000);
  const draws = run.draws("x");
  expect(draws.map((chain) => chain instanceof Float64Array && chain.length)).toEqual([10_000, 10_000, 10_000, 10_000]);
  const summary = run.summary();
  expect(summary).toMatchObject({
    evaluations: 44_004,
    divergences: 0,
    findings: [],
    variables: { x: diagnose(draws) },
  });
  expect(Math.abs(summary.variables.x.mean)).toBeLessThan(4 * summary.variables.x.mcse);
  run.free();
  expect(() => run.step(1)).toThrow("freed");
});

test("during warm-up there are no draws, and figures are NaN", () => {
  const run = stepped(normal, 1000);
  expect(run.draws("x").map((chain) => chain.length)).toEqual([0, 0, 0, 0]);
  expect(run.summary()).toMatchObject({
    acceptance: Number.NaN,
    draws: 0,
    variables: { x: { mean: Number.NaN, sd: Number.NaN } },
  });
});

test("defined values and elements of vectors have draws", () => {
  const target =
    "param mu\nparam tau > 0\nparam z[3]\nθ = mu + tau*z\nmu ~ normal(0, 5)\ntau ~ exponential(1)\nz ~ normal(0, 1)\ny ~ normal(theta, 2)";
  const run = stepped({ target, data: { y: Float64Array.of(1, 2, 3) }, sampler: { kind: "hmc" } }, 1010);
  const [mu, tau, z, theta] = ["mu", "tau", "z[3]", "theta[3]"].map((name) => run.draws(name)[2]);
  expect(theta).toEqual(mu.map((value, at) => value + tau[at] * z[at]));
  expect(Object.keys(run.summary().variables)).toEqual(["mu", "tau", "z[1]", "z[2]", "z[3]"]);
  expect(() => run.draws("thetta[1]")).toThrow("Did you mean `theta`?");
  expect(() => run.draws("z[4]")).toThrow("`z[3]`");
});

test("errors are Errors with a place, and the module stays usable", () => {
  const failure = (experiment) => {
    try {
      new Run(experiment);
    } catch (error) {
      return error;
    }
  };
  const misspelt = failure({ ...normal, target: "a = 1\nlogp = -epx(x)" });
  expect(misspelt).toBeInstanceOf(Error);
  expect(misspelt).toMatchObject({ line: 2, column: 9, message: expect.stringContaining("`exp`") });
  const cyclic = { ...normal };
  cyclic.data = cyclic;
  for (const [experiment, words] of [
    [undefined, "`target` must be text"],
    [{ ...normal, sampler: { kind: "mala", step: Number.NaN } }, "finite, positive"],
    [{ ...normal, sampler: { kind: "hmc", mass: [Number.POSITIVE_INFINITY] } }, "finite, positive"],
    [{ ...normal, colour: "red" }, "no field `colour`"],
    [{ ...normal, target: "param m\nd ~ normal(m, 1)", data: { d: [1, Number.NaN] } }, "Row 2"],
    [{ ...normal, target: `logp = ${"(".repeat(20_000)}x${")".repeat(20_000)}` }, "limit"],
    [cyclic, "nested too deeply"],
  ]) {
    expect(failure(experiment).message).toContain(words);
  }
  const run = new Run(normal);
  for (const iterations of [-1, 1.5, Number.NaN, "3", undefined])
    expect(() => run.step(iterations)).toThrow("whole number");
  run.step(1001);
  expect(run.draws("x")[0]).toHaveLength(1);
});

test("every preset has a certain exact answer, and runs with every sampler", () => {
  for (const target of Object.values(PRESETS)) {
    const ends = describeTarget({ target }).sliders.flatMap(({ name, low, high }) => [
      { [name]: low },
      { [name]: high },
    ]);
    for (const sliders of [{}, ...ends])
      expect(new Run({ ...normal, target, sliders }).exact().status, target).toBe("certain");
    for (const { kind, settings, population } of samplers()) {
      // These depend on a proposal or on code that suits the target.
      if (settings.some(({ name }) => name === "proposal") || kind === "custom") continue;
      const sampler = { kind, step: kind === "ula" ? 1e-4 : undefined };
      const run = stepped(
        { target, sampler, chains: population ? 80 : 4, warmup: 100 },
        population?.ends ? 10_000 : 300,
      );
      expect(new Set(run.draws("x").flatMap((chain) => [...chain])).size).toBeGreaterThan(50);
      run.free();
    }
  }
});

test("the stated limits can be reached", () => {
  expect(stepped({ ...normal, chains: 10_000, warmup: 0 }, 3).draws("x")).toHaveLength(10_000);
  const wide = stepped(
    { target: "param z[1000]\nz ~ normal(0, 1)", sampler: { kind: "hmc", step: 0.01, leapfrogs: 10_000 }, warmup: 0 },
    2,
  );
  expect(wide.summary()).toMatchObject({ evaluations: 80_004, acceptance: 1 });
  const data = { d: Float64Array.from({ length: 200_000 }, (_, row) => row % 11) };
  const { mean, mcse } = stepped(
    { target: "param m\nd ~ normal(m, 3)", data, sampler: { kind: "mala" }, warmup: 100 },
    400,
  ).summary().variables.m;
  expect(Math.abs(mean - data.d.reduce((a, b) => a + b) / 200_000)).toBeLessThan(4 * mcse);
});

test("the CSV holds exactly the draws", () => {
  const run = stepped({ ...normal, target: "logp = -x^2 - y^2", chains: 2 }, 1003);
  const [header, ...rows] = new TextDecoder().decode(run.csv()).trimEnd().split("\n");
  expect(header).toBe(".chain,.iteration,x,y");
  const [xs, ys] = [run.draws("x"), run.draws("y")];
  const expected = xs.flatMap((chain, index) => Array.from(chain, (x, at) => [index + 1, at + 1, x, ys[index][at]]));
  expect(rows.map((row) => row.split(",").map(Number))).toEqual(expected);
});

// A watched trajectory is taken one gradient at a time, and any other in one fused call.
test.each([1, 3, 21])("HMC gives %i chains the same draws whether or not it is watched", (chains) => {
  const target =
    "param a\nparam v[3] > 0\na ~ student_t(4, 0, 1)\nv ~ gamma(2, exp(a*[1, 0, 0.5]))\nlogp += -(v[1] - sum(v))^2";
  const sampler = { kind: "hmc", leapfrogs: 7, mass: [1, 2, 3, 0.5] };
  const [fused, watched] = [1, 2].map(() => new Run({ target, sampler, chains, warmup: 20 }));
  fused.step(50);
  for (let iteration = 0; iteration < 50; iteration++) watched.watch(0);
  expect(fused.summary().acceptance).toBeGreaterThan(0.5);
  expect(fused.csv()).toEqual(watched.csv());
  expect(fused.summary().evaluations).toBe(chains * (1 + 50 * 7));
});

test("runs that share compiled code keep their own sliders, and outlive it in the cache", () => {
  const centred = (m) =>
    new Run({ target: "slider m = 1 in [0, 9]\nx ~ normal(m, 0.01)", sliders: { m }, sampler: { kind: "mala" } });
  const runs = [3, 7].map(centred);
  for (let terms = 1; terms < 40; terms++)
    new Run({ target: `logp = -x^2${" + sin(x)".repeat(terms)}`, sampler: { kind: "mala" } }).free();
  for (const [at, m] of [3, 7].entries()) {
    runs[at].step(2000);
    const { mean, mcse } = runs[at].summary().variables.x;
    expect(Math.abs(mean - m)).toBeLessThan(4 * mcse);
  }
});
