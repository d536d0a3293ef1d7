// Each scene of the gallery must show what its sentence says.

import { beforeAll, expect, test } from "vitest";
import { init, Run } from "../../lib/api/index.js";
import { SCENES } from "../../www/sample/gallery/scenes.ts";

beforeAll(() => init());

function played(title, iterations, patch) {
  const run = new Run({ ...SCENES.find((scene) => scene.title.includes(title)).experiment, ...patch });
  run.step(iterations);
  const summary = run.summary();
  return { run, ...summary, kinds: summary.findings.map(({ kind }) => kind) };
}

test("ULA doubles the variance, and MALA at the same step does not", () => {
  const variance = ({ variables }) => variables.x.sd ** 2;
  expect(variance(played("ULA", 20_000))).toBeCloseTo(2, 1);
  expect(variance(played("ULA", 20_000, { sampler: { kind: "mala", step: 1 } }))).toBeCloseTo(1, 1);
});

test("HMC diverges in the funnel, and misses its neck", () => {
  const { run, kinds } = played("funnel", 3000);
  expect(kinds).toContain("diverged");
  expect(run.quantile("y", 0.01)).toBeGreaterThan(run.exactQuantile("y", 0.05));
});

test("chains that agree miss a mode, which tempering finds from the same start", () => {
  const { variables, kinds } = played("looks converged", 4000);
  expect(variables.x.rhat).toBeLessThan(1.005);
  expect(kinds).toEqual(["biased"]);
  const tempered = played("Tempering", 4000);
  expect(tempered.kinds).toEqual([]);
  expect(Math.abs(tempered.variables.x.mean + 1)).toBeLessThan(4 * tempered.variables.x.mcse);
});

test("the particle scenes end well", () => {
  expect(played("repel", 300).kinds).toEqual([]);
  for (const title of ["Cooling", "Closing in"]) {
    const { run, kinds, logEvidence, logEvidenceError } = played(title, 10_000);
    expect(run.progress().finished).toBe(true);
    expect(kinds).toEqual([]);
    expect(Math.abs(logEvidence - run.exact().logZ)).toBeLessThan(3 * logEvidenceError);
  }
});
