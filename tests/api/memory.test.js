// Once a run has filled what it keeps, going on takes no more memory.

import { init, Run, Trainer } from "mixwell";
import { expect, test } from "vitest";
import load from "../../lib/core/mixwell.js";

await init();
const { memory } = await load();

/** WebAssembly memory never shrinks, so its size is the most that has been in use. */
function growth(rounds, round) {
  const before = memory.buffer.byteLength;
  for (let at = 0; at < rounds; at++) round();
  return memory.buffer.byteLength - before;
}

test("training and its pictures hold their memory", () => {
  const trainer = new Trainer({ dataset: "ring", points: 200, width: 8, depth: 2, chains: 16, batch: 16 });
  const round = () => {
    trainer.step(100);
    trainer.likelihood({ quick: true });
    trainer.landscape([-3, 3], [-3, 3], 40, 40);
  };
  growth(20, round);
  expect(growth(40, round)).toBe(0);
  expect(trainer.progress().iteration).toBe(6000);
  trainer.free();
});

test("starting again and again holds its memory", () => {
  let slider = 1;
  const round = () => new Run({ target: `param z[3]\nz ~ normal(0, ${slider++})`, sampler: { kind: "nuts" } }).free();
  growth(10, round);
  expect(growth(200, round)).toBe(0);
});

test("sampling and its plots hold their memory", () => {
  const run = new Run({
    target: "param z[10]\nz ~ normal(0, 1)",
    sampler: { kind: "ula", step: 0.1 },
    chains: 100,
    warmup: 0,
  });
  let zoom = 1;
  const round = () => {
    run.step(1000);
    run.summary({ quick: true, quantiles: true });
    run.histogram("z[1]", [-3, zoom++]);
    run.trace("z[1]", 500, { whole: true });
  };
  growth(11, round);
  expect(growth(11, round)).toBe(0);
  expect(run.summary({ quick: true }).thinning).toBeGreaterThanOrEqual(4);
});
