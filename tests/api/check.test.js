import { checkSampler, init, samplerCode } from "mixwell";
import { beforeAll, expect, test } from "vitest";

beforeAll(() => init());

const ULA = "x = x + gamma * grad(x) + sqrt(2 * gamma) * randn(dim)";

test("a wrong sampler's verdict has its words, its plots and its trials", () => {
  const verdict = checkSampler({ code: `gamma = 0.5\n${ULA}` });
  expect(verdict).toMatchObject({ correct: false, outcome: "failed", caveat: "" });
  expect(verdict.message).toMatch(/variance 1\.3\d where 1 is right.*accept step missing/);
  expect(verdict.attempts.at(-1)).toMatchObject({ target: "normal(0, 1)", outcome: "failed" });
  // ULA's limit is normal with variance 4/3, and each bar has many thousands of draws.
  const [bars, exact] = verdict.evidence[0].series;
  const normal = (x, variance) => Math.exp((-x * x) / (2 * variance)) / Math.sqrt(2 * Math.PI * variance);
  bars.x.forEach((x, at) => {
    expect(Math.abs(bars.y[at] - normal(x, 4 / 3))).toBeLessThan(0.015);
    expect(exact.y[at]).toBeCloseTo(normal(x, 1), 2);
  });
});

test("a right sampler passes, as evidence and not as proof", () => {
  const verdict = checkSampler({ code: samplerCode({ kind: "mala" }) });
  expect(verdict).toMatchObject({ correct: true, outcome: "passed" });
  expect(verdict.message).toContain("evidence, not proof");
  expect(verdict.resolution).toBeLessThan(0.05);
});

test("given inputs reach the code, the reference and the target", () => {
  const question = {
    target: "slider nu = 3 in [0.5, 30]\nx ~ student_t(nu, 0, 1)",
    given: { γ: [0.1, 2], nu: [1, 10] },
    against: { kind: "ula", step: "gamma" },
    forbid: ["grad"],
  };
  const code = ULA.replace("grad(x)", "(-(nu + 1) * x / (nu + x^2))");
  expect(checkSampler({ ...question, code }).correct).toBe(true);
  expect(checkSampler({ ...question, code: code.replace("sqrt", "") }).message).toContain("square root");
  expect(checkSampler({ ...question, code: code.replaceAll("nu", "3") }).correct).toBe(false);
  expect(() => checkSampler({ ...question, code: `\n${ULA}` })).toThrow(
    expect.objectContaining({ line: 2, field: "code" }),
  );
});

test("Gibbs code is checked with data, and a verdict repeats", () => {
  const question = {
    kind: "gibbs",
    target: "param mu\nobs ~ normal(mu, 1)",
    data: { obs: new Float64Array([1, 2, 3, 6]) },
    code: "mu = normal_rng(mean(obs), 1/sqrt(length(obs)))",
  };
  const verdict = checkSampler(question);
  expect(verdict.correct).toBe(true);
  expect(checkSampler(question)).toEqual(verdict);
  expect(checkSampler({ ...question, code: "mu = normal_rng(3, 1/4)" }).message).toContain("where 0.25 is right");
});

test("a tail that is short by chance does not fail right code", () => {
  // Under this seed, few chains of the screen or of its retest are in the upper tail of the gamma.
  const code = samplerCode({ kind: "hmc", step: 0.3, leapfrogs: 40 });
  expect(checkSampler({ code, seed: 233 }).outcome).toBe("passed");
});
