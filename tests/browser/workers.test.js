// Each kind of worker is made to die. The page must say so, keep the work, and go on with a new one.

import { expect, test } from "vitest";
import { pack, readLink, writeLink } from "../../lib/api/link.js";
import { markOf } from "./exercises.js";
import { alert, button, drop, enter, field, iteration, useSite } from "./page.js";

const open = useSite();
const STOPPED = /engine stopped.*replaced, and your work is kept/;
const experiment = { target: "logp = -x^2/2", sampler: { kind: "custom", code: "x = randn()" }, warmup: 0 };
const openSample = async (view) => open(await writeLink({ experiment, view: { speed: 20, ...view } }));

/** The page's next worker traps on its first call. */
const doomTheNextWorker = (page) =>
  page.context().route(
    /worker[\w-]*\.js/,
    (route) =>
      route.fulfill({
        contentType: "text/javascript",
        body: "onmessage = () => { throw new WebAssembly.RuntimeError('unreachable') }",
      }),
    { times: 1 },
  );

const kill = (worker) =>
  worker
    .evaluate(() =>
      setTimeout(() => {
        throw new WebAssembly.RuntimeError("unreachable");
      }),
    )
    .catch(() => {});

test("sampling, and the checker, the table reader and the diagnostics beside it", async () => {
  const page = await openSample();
  await enter(page, "chains", 5);
  await expect.poll(async () => (await readLink(page.url())).experiment.chains).toBe(5);
  await button(page, "Pause").click();
  await kill(page.workers()[0]);
  await alert(page).toMatch(STOPPED);
  await button(page, "Reset").click();
  await button(page, "Step").click();
  await expect.poll(() => iteration(page)).toBe(1);
  expect(await page.getByRole("alert").count()).toBe(0);
  expect(await field(page, "chains").inputValue()).toBe("5");

  await doomTheNextWorker(page);
  await button(page, "Check").click();
  await alert(page).toMatch(STOPPED);
  await button(page, "Check").click();
  await page.getByRole("region", { name: "Verdict" }).waitFor();

  const draws = `.chain,a\n${Array.from({ length: 40 }, (_, row) => `${1 + (row % 2)},${row % 7}`).join("\n")}`;
  const openDraws = async (beforeUse) => {
    await drop(page, "draws.csv", draws);
    await page.getByRole("dialog").getByRole("table").waitFor();
    await beforeUse?.();
    await page.getByRole("dialog").locator("button.primary").click();
  };
  await doomTheNextWorker(page);
  await drop(page, "draws.csv", draws);
  await alert(page).toContain("The table reader stopped");
  // The page sees this worker's error too, as it does not handle the event.
  page.errors.length = 0;
  await openDraws(() => doomTheNextWorker(page));
  await alert(page).toMatch(STOPPED);
  await openDraws();
  await page.getByText("40 draws in 2 chains").waitFor();
  expect(await field(page, "Sampler code").textContent()).toBe(experiment.sampler.code);
});

test("a study's, which costs one run", async () => {
  const sweep = { knobs: [{ of: "sampler", name: "step", values: [0.5, 1, 2] }], iterations: 100 };
  const page = await open(
    await writeLink({ experiment: { ...experiment, sampler: { kind: "rwm" } }, view: { speed: 1, sweep } }),
  );
  await button(page, "Pause").click();
  await doomTheNextWorker(page);
  await page.getByRole("tab", { name: "Sweep" }).click();
  await page.getByText("Finished: 3 of 3 runs").waitFor();
  expect(await page.getByText(STOPPED).count()).toBe(1);
});

test("a study's that runs out of memory, whose run is made again on its own", async () => {
  const contenders = [{ sampler: { kind: "rwm" }, particles: 6000 }];
  const wide = { target: "param z[1000]\nz ~ normal(0, 1)", sampler: { kind: "rwm" }, warmup: 0 };
  const view = { speed: 1, tab: "Compare", comparison: { contenders, evaluations: 1 } };
  const page = await open(await writeLink({ experiment: wide, view }));
  const names = [];
  page.on("worker", async (worker) => names.push(await worker.evaluate(() => self.name).catch(() => "pooled")));
  await expect.poll(() => names.join(), { timeout: 40_000 }).toMatch(/pooled,$/);
  await page.getByText("Finished: 1 of 1 runs").waitFor({ timeout: 40_000 });
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("the gallery's, which costs one picture", async () => {
  const page = await openSample();
  await button(page, "Pause").click();
  await doomTheNextWorker(page);
  await button(page, "Gallery").click();
  await alert(page).toMatch(STOPPED);
  const second = page.getByRole("dialog", { name: "Gallery" }).locator("canvas").nth(1);
  await expect.poll(() => second.evaluate(({ width }) => width)).toBeGreaterThan(0);
});

test("training, which keeps its painting", async () => {
  const strokes = [{ width: 0.2, points: [0, 0, 1, 1] }];
  const page = await open(`train.html${await writeLink({ training: { strokes, width: 4 }, view: { speed: 5 } })}`);
  await expect.poll(() => iteration(page)).toBeGreaterThan(0);
  await kill(page.workers()[0]);
  await alert(page).toMatch(STOPPED);
  const reached = await iteration(page);
  await button(page, "Reset").click();
  await expect.poll(() => iteration(page)).toBeGreaterThan(reached);
  expect(await page.getByRole("alert").count()).toBe(0);
  expect((await readLink(page.url())).training.strokes).toMatchObject(strokes);
});

test("marking, which leaves the answer unchecked and not wrong", async () => {
  const sheet = "```{sheet} one\nformat: 1\n```\n## 1 Sum\n```{choice} sum\nask: 1 + 1?\nright: 2\nwrong: 3\n```";
  const page = await open(`exercises.html${await pack({ sheet })}`);
  await doomTheNextWorker(page);
  await page.getByRole("radio").first().check();
  await button(page, "Check").click();
  await markOf(page, "1a").toMatch(/^Not checked.*engine stopped/);
  await button(page, "Check").click();
  await markOf(page, "1a").toMatch(/^Right/);
});
