// Draws and trained weights are the same in a browser as in Node, bit for bit.

import { fileURLToPath } from "node:url";
import { preview } from "vite";
import { expect, onTestFinished, test } from "vitest";
import * as mixwell from "../../lib/api/index.js";
import { useSite } from "./page.js";

const open = useSite();

/** Its text is run in the browser too, so it can use nothing from this file. Every result is a string of exact digits. */
async function compute({ init, samplers, Run, Trainer }) {
  await init();
  const found = {};
  const sample = (title, experiment) => {
    const run = new Run({ chains: 50, warmup: 20, seed: 7, ...experiment });
    // A method that ends has no draws before it does.
    do run.step(40);
    while (run.summary().draws === 0);
    const bits = run.draws("x").flatMap((chain) => [...new BigUint64Array(Float64Array.from(chain).buffer)]);
    found[title] = bits.map((word) => word.toString(16)).join(" ");
  };
  const proposal = "cauchy(0, 1)";
  const code = "y = x + randn(dim)\nif log(rand()) < logp(y) - logp(x) { x = y }";
  const needs = { ula: { step: 0.1 }, rejection: { proposal }, independence: { proposal }, custom: { code } };
  const target = "logp = -x^2/2 + sin(3*x)/2 - log1p(exp(x)) + atan(x) - lgamma(2 + abs(x))";
  for (const { kind } of samplers()) sample(kind, { target, sampler: { kind, ...needs[kind] } });

  const t = Array.from({ length: 100 }, (_, row) => (row - 50) / 16);
  sample("a model with data", {
    target: "param x\nparam s > 0\nx ~ normal(0, 3)\ns ~ gamma(2, 1)\nz ~ student_t(4, x*t, s)",
    data: { t, z: t.map((value, row) => value + ((row * 37) % 11) / 8) },
    sampler: { kind: "nuts" },
    chains: 2,
  });

  for (const recipe of ["best", "langevin", "textbook"]) {
    const trainer = new Trainer({ dataset: "moons", points: 1000, recipe, seed: 7 });
    trainer.step(25);
    found[`weights by ${recipe}`] = trainer.save();
  }
  return found;
}

test("every sampler's draws, and every recipe's weights, are Node's", async () => {
  const server = await preview({
    configFile: false,
    logLevel: "silent",
    build: { outDir: fileURLToPath(new URL("../../lib", import.meta.url)) },
    preview: { host: "127.0.0.1", port: 0 },
  });
  onTestFinished(() => server.close());
  const page = await open(`${server.resolvedUrls.local[0]}api/index.js`);
  const [inBrowser, inNode] = await Promise.all([
    page.evaluate(`import(location.href).then(${compute})`),
    compute(mixwell),
  ]);

  expect(Object.keys(inBrowser)).toEqual(Object.keys(inNode));
  for (const [title, digits] of Object.entries(inNode)) {
    expect(new Set(digits.split(/[ ,]/)).size, title).toBeGreaterThan(20);
    expect(inBrowser[title] === digits, title).toBe(true);
  }
});
