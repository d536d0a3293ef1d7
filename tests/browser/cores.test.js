import { expect, test } from "vitest";
import { init, Run } from "../../lib/api/index.js";
import { writeLink } from "../../lib/api/link.js";
import { button, exported, iteration, useSite } from "./page.js";

const open = useSite();

const x = Array.from({ length: 2000 }, (_, row) => Math.sin(row));
const experiment = {
  target: "param a, b, c\ny ~ bernoulli_logit(a + b*x + c*x^2)",
  data: { x, y: x.map((value, row) => Number(value > Math.cos(3 * row))) },
  sampler: { kind: "nuts" },
  chains: 3,
  warmup: 100,
};

test("a busy run lends chains to another core, outlives that worker, and gives the draws of one core", async (test) => {
  const page = await open(await writeLink({ experiment, view: { speed: 1e7 } }));
  test.skip((await page.evaluate(() => navigator.hardwareConcurrency)) < 2, "there is one core");
  const borrower = () => page.workers().find((worker) => worker.url().includes("crew-worker"));
  await expect.poll(() => borrower()?.evaluate(() => Boolean(self.onmessage))).toBe(true);
  await borrower().evaluate(() => {
    let loans = 0;
    addEventListener("message", ({ data }) => {
      if (data.method === "travel" && ++loans === 15) throw new Error("lost");
    });
  });
  await expect.poll(() => borrower()?.url(), { timeout: 40_000 }).toBeUndefined();
  const lostAt = (await iteration(page)) || 0;
  await expect.poll(() => iteration(page)).toBeGreaterThan(lostAt + experiment.warmup);
  await button(page, "Pause").click();

  const csv = String(await exported(page, "Draws CSV"));
  await init();
  const run = new Run(experiment, { derived: true });
  run.step(experiment.warmup + (csv.trim().split("\n").length - 1) / experiment.chains);
  expect(new TextDecoder().decode(run.csv())).toBe(csv);
});
