import { readFileSync } from "node:fs";
import { Draws, diagnose, init, Run, readTable } from "mixwell";
import { beforeAll, expect, test } from "vitest";
import { drawsIn, holdsDraws } from "../../www/diagnostics/draws-table.ts";
import { MODELS } from "../../www/sample/models.ts";

beforeAll(() => init());

async function stepped(preset, iterations, more = {}) {
  const { text, table } = MODELS[preset];
  const data = table && (await readTable((await table.load()).default)).columns;
  const run = new Run({ target: text, data, sampler: { kind: "nuts" }, ...more }, { derived: true });
  run.step(iterations);
  return run;
}

const kinds = (run) => run.summary().findings.map(({ kind }) => kind);
const flat = (chains) => chains.flatMap((chain) => Array.from(chain));
const average = (values) => values.reduce((total, value) => total + value) / values.length;

test("diagnose matches ArviZ to six digits in WebAssembly", () => {
  const { cases } = JSON.parse(readFileSync("tests/fixtures/diagnostics.json", "utf8"));
  for (const { chains, expected } of Object.values(cases)) {
    const found = diagnose(chains);
    const shared = Object.keys(found).filter((figure) => typeof expected[figure] === "number");
    expect(shared.length).toBeGreaterThan(2);
    for (const figure of shared) expect(found[figure] / expected[figure]).toBeCloseTo(1, 6);
  }
});

test("every model preset mixes under NUTS, but for the two that are there to fail", async () => {
  for (const preset of Object.keys(MODELS).filter((name) => name !== "Eight schools, centred")) {
    const run = await stepped(preset, 2000);
    expect(kinds(run).includes("not-mixed"), preset).toBe(preset === "Oscillator, aliased data");
    if (preset.includes("aliased")) expect(run.summary().findings.at(-1).message).toMatch(/separate modes/);
  }
});

test("centred eight schools diverges, and does so in the neck of the funnel", async () => {
  for (const seed of [1, 2, 3]) {
    const run = await stepped("Eight schools, centred", 3000, { seed });
    const where = Array.from(run.divergentDraws("tau"));
    expect(kinds(run)).toContain("diverged");
    expect(where.length).toBe(Math.min(500, run.summary().divergences));
    expect(average(where.map(Math.log))).toBeLessThan(average(flat(run.draws("tau")).map(Math.log)));
  }
});

test("non-centred eight schools matches quadrature of its two-unknown marginal", async () => {
  const run = await stepped("Eight schools, non-centred", 5000);
  const data = (await readTable(readFileSync("www/sample/data/eight-schools.csv"))).columns;
  const target =
    "param mu\nparam tau > 0\nmu ~ normal(0, 5)\ntau ~ cauchy(0, 5)\ny ~ normal(mu, sqrt(tau^2 + sigma^2))";
  const marginal = new Run({ target, data, sampler: { kind: "rwm" } });
  const { quantiles } = run.summary({ quantiles: true });
  for (const name of ["mu", "tau"]) {
    for (const { probability, value, error } of quantiles[name]) {
      expect(Math.abs(value - marginal.exactQuantile(name, probability))).toBeLessThan(4 * error);
    }
  }
});

test("derived values and log p are recorded as draws() computes them, and change no draw", async () => {
  const run = await stepped("Eight schools, non-centred", 1300);
  expect(run.names().slice(9)).toEqual(["z[8]", ...[1, 2, 3, 4, 5, 6, 7, 8].map((at) => `theta[${at}]`), "logp"]);
  const { variables } = run.summary();
  expect(variables["theta[3]"]).toEqual(diagnose(run.draws("theta[3]")));
  expect(variables.logp.mean).toBeCloseTo(diagnose(run.draws("logp")).mean, 10);
  const data = (await readTable(readFileSync("www/sample/data/eight-schools.csv"))).columns;
  const plain = new Run({ target: MODELS["Eight schools, non-centred"].text, data, sampler: { kind: "nuts" } });
  plain.step(1300);
  expect(plain.draws("tau")).toEqual(run.draws("tau"));
  expect(Object.keys(plain.summary().variables).length).toBe(10);
});

test("exported draws are diagnosed to the same figures, in any order of rows", async () => {
  const run = await stepped("Eight schools, non-centred", 1200);
  const [header, ...rows] = new TextDecoder().decode(run.csv()).trim().split("\n");
  const shuffled = rows.map((_, at) => rows[(at * 337) % rows.length]);
  const table = await readTable([header, ...shuffled].join("\n"));
  expect(holdsDraws(table)).toBe(true);
  const { variables, quantiles } = run.summary({ quantiles: true });
  expect(new Draws(drawsIn(table)).summary()).toMatchObject({
    variables,
    quantiles,
    chains: 4,
    draws: 800,
    leftOut: 0,
  });
});

test("odd files of draws are explained", () => {
  const values = Array.from({ length: 410 }, (_, at) => Math.sin(at * at) + 5 * (at >= 200));
  const chain = values.map((_, at) => Number(at >= 200));
  const draws = new Draws({ names: ["a"], columns: [values], chain });
  expect(draws.summary()).toMatchObject({ leftOut: 10, findings: [{ kind: "not-mixed" }] });
  // Chains that do not overlap each hold one half of the ranks.
  const [low, high] = draws.portrait("a").ranks.map((shares) => shares.map(Math.round));
  expect([low, high]).toEqual([
    [...Array(8).fill(2), ...Array(8).fill(0)],
    [...Array(8).fill(0), ...Array(8).fill(2)],
  ]);
  expect(() => new Draws({ names: ["a"], columns: [[1, 2, 3]], iteration: [1, 2, 2] })).toThrow(
    "Iteration 2 appears twice",
  );
  expect(() => draws.portrait("b")).toThrow("no variable called `b`");
  expect(new Draws({ names: ["a"], columns: [[1, 2, Number.NaN, 4, 5]] }).summary().caveat).toMatch(
    /not always a finite number/,
  );
});

test("masses come from proposal sds, and from variances on the sampler's scale", () => {
  const target = "param a\nparam s > 0\na ~ normal(0, 3)\ns ~ lognormal(2, 0.5)";
  const run = new Run({ target, sampler: { kind: "componentwise", step: [8, 1] }, warmup: 100 });
  expect(run.masses("variances")).toBeUndefined();
  run.step(20_000);
  expect(Array.from(run.masses("steps"))).toEqual([1 / 64, 1]);
  // From 4,900 nearly independent draws, a variance has a relative error of √(2/4900).
  for (const [at, variance] of [9, 0.25].entries()) {
    expect(Math.abs(run.masses("variances")[at] * variance - 1)).toBeLessThan(4 * Math.sqrt(2 / 4900));
  }
});

test("a run stops at a cost, and its distance finds ULA's known error", () => {
  const run = new Run({ target: "logp = -x^2/2", sampler: { kind: "ula", step: 1 } });
  run.step(1e9, { untilEvaluations: 404_002 });
  expect(run.summary()).toMatchObject({ evaluations: 404_004, warmupEvaluations: 4004, draws: 400_000 });
  // At this step the draws are independent N(0, 2), whose largest gap from N(0, 1) is 0.08303.
  expect(Math.abs(run.distance() - 0.08303)).toBeLessThan(4 * Math.sqrt(0.25 / 400_000));
});
