import { fromLink, init, Run, Trainer } from "mixwell";
import { expect, test } from "vitest";
import { ENGINE } from "../../lib/api/engine.js";
import { readLink, writeLink } from "../../lib/api/link.js";
import {
  alert,
  button,
  choose,
  enter,
  exported,
  field,
  findings,
  iteration,
  picture,
  retype,
  tab,
  useSite,
} from "./page.js";

const open = useSite();
const openTraining = async (training, view = { speed: 2000 }) =>
  open(`train.html${await writeLink({ training, view })}`);
const figure = async (page, name) =>
  Number((await page.getByRole("row", { name }).getByRole("cell").textContent()).replace("−", "-"));

/** Pauses, and returns the weights file once the worker's last batch is in. */
async function saved(page) {
  await button(page, "Pause").click();
  return JSON.parse(await exported(page, /^Weights/));
}

/** The weights file that Node gets from the same training. */
async function replayed(training, iterations) {
  await init();
  const trainer = new Trainer(training);
  trainer.step(iterations);
  return JSON.parse(trainer.save());
}

test("train, share and reopen: the link replays the same weights", async () => {
  const page = await open();
  await page.getByRole("link", { name: "Train" }).click();
  await choose(page, "Data", "ring");
  await enter(page, "width", 24);
  await enter(page, "speed", 2000);
  await expect.poll(() => iteration(page)).toBeGreaterThan(300);
  await expect.poll(() => figure(page, /^KL/)).toBeLessThan(0.05);
  await button(page, "Share").click();
  await page.getByText("Link copied.").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  const { training } = await readLink(link);
  expect(training).toMatchObject({ dataset: "ring", width: 24 });

  const reopened = await open(link);
  await expect.poll(() => iteration(reopened)).toBeGreaterThan(20);
  const file = await saved(reopened);
  expect(file).toEqual(await replayed(training, file.iterations));
});

test("training follows a painting, and its link replays it", async () => {
  const page = await openTraining({ dataset: "moons" }, { speed: 200 });
  await choose(page, "Data", "painted");
  await field(page, "brush width").waitFor();
  const { x, y } = await page.getByRole("img", { name: "Landscape" }).boundingBox();
  for (const [height, reached] of [
    [150, 60],
    [350, 150],
  ]) {
    await page.mouse.move(x + 250, y + height);
    await page.mouse.down();
    await page.mouse.move(x + 550, y + height, { steps: 12 });
    await page.mouse.up();
    await expect.poll(() => iteration(page)).toBeGreaterThan(reached);
  }
  const file = await saved(page);
  await button(page, "Share").click();
  await page.getByText("Link copied.").waitFor();
  const { training } = await readLink(page.url());
  expect(training.strokes.at(-1).at).toBeGreaterThan(60);
  expect(file).toEqual(await replayed(training, file.iterations));

  await choose(page, "Data", "ring");
  await choose(page, "Data", "painted");
  await expect
    .poll(async () => (await readLink(page.url())).training.strokes?.map(({ points }) => points))
    .toEqual(training.strokes.map(({ points }) => points));
});

test("snapshots go back, and Langevin is compared with the grid", async () => {
  const page = await openTraining({ dataset: "unequal-ring" });
  await expect.poll(() => iteration(page)).toBeGreaterThan(300);
  await enter(page, "look back", 0);
  await expect.poll(() => iteration(page)).toBe(0);
  await expect.poll(() => figure(page, /^KL/)).toBeGreaterThan(1);
  const untrained = await picture(page, "Landscape");
  await button(page, "Step").click();
  await expect.poll(() => figure(page, /^KL/)).toBeLessThan(0.1);
  expect(await picture(page, "Landscape")).not.toBe(untrained);

  await tab(page, "Langevin against the grid").click();
  const distances = async () => (await page.locator(".comparison b").allTextContents()).map(Number);
  await expect.poll(distances).toHaveLength(2);
  const [arrived, baseline] = await distances();
  expect(baseline).toBeLessThan(arrived);
  await enter(page, "compared steps", 1);
  await expect.poll(async () => (await distances())[0]).toBeGreaterThan(arrived + 0.2);
});

test("a model goes to the Sample page, whose link retrains it", async () => {
  const page = await openTraining({ dataset: "moons" });
  await expect.poll(() => iteration(page)).toBeGreaterThan(100);
  await button(page, "Sample this model").click();
  await choose(page, "Sampler", "rwm");
  await expect.poll(() => fromLink(page.url())).toMatchObject({ sampler: { kind: "rwm" } });
  await expect.poll(() => iteration(page)).toBeGreaterThan(5);
  const [, firstRow] = String(await exported(page, /^Draws/)).split("\n");

  await init();
  const experiment = await fromLink(page.url());
  expect(experiment.target).toEqual({ engine: ENGINE, training: { dataset: "moons" }, iterations: expect.any(Number) });
  const run = new Run(experiment);
  run.step(1001);
  expect(firstRow.split(",", 4).map(Number)).toEqual([1, 1, run.draws("x")[0][0], run.draws("y")[0][0]]);

  await choose(page, "Preset", "Donut");
  await expect.poll(() => field(page, "Target").textContent()).toContain("energy");
});

test("saved weights load, and a bad file changes nothing", async () => {
  const page = await openTraining({ dataset: "ring" });
  const file = await replayed({ dataset: "spirals", points: 2000 }, 40);
  const give = (text) =>
    page
      .locator("input[type=file]")
      .setInputFiles({ name: "weights.json", mimeType: "application/json", buffer: Buffer.from(text) });
  await give(JSON.stringify(file).slice(0, 500));
  await alert(page).toContain("damaged");
  expect(await page.getByRole("combobox", { name: "Data" }).inputValue()).toBe("ring");
  await give(`\ufeff${JSON.stringify(file)}`);
  await expect.poll(() => iteration(page)).toBe(40);
  expect(JSON.parse(await exported(page, /^Weights/)).model).toEqual(file.model);
});

test("failures are shown in words", async () => {
  const page = await openTraining({ dataset: "ring", optimizer: "descent" });
  await enter(page, "learning rate", 100);
  await findings(page).toMatch(/^Stopped.*learning rate/);
  await choose(page, "Recipe", "textbook");
  await enter(page, "speed", 5000);
  await findings(page).toMatch(/^Good samples are not a good density/);

  for (const [data, words] of [
    [{ x: [1, 2, 3], y: [5, 5, 5] }, /constant|same value/],
    [{ x: [1], y: [2] }, /one point|single point|at least/],
    [{ x: [1, 2, Number.NaN], y: [1, 2, 3] }, /finite/],
  ]) {
    await alert(await openTraining({ data })).toMatch(words);
  }
});

test("a change gets through even when one iteration takes minutes", async () => {
  const page = await openTraining({ dataset: "ring", points: 500, steps: 10_000, code: "for i in 1:5000 { x = -x }" });
  await expect.poll(() => iteration(page)).toBe(0);
  await page.waitForTimeout(1500);
  await enter(page, "Langevin steps", 1);
  await expect.poll(() => iteration(page), { timeout: 40_000 }).toBeGreaterThan(0);
});

test("Undo takes back a whole drag, and going to the other page loses nothing", async () => {
  const [first, ...drag] = [
    [0, 0, 1, 0],
    [2, 2, 1, 2],
    [1, 2, 0, 2],
    [0, 2, 0, 1],
  ].map((points) => ({ width: 0.2, points }));
  const page = await openTraining({ strokes: [first, ...drag] }, { speed: 10 });
  const inAddress = () => expect.poll(async () => (await readLink(page.url())).training);
  await button(page, "Undo").click();
  await inAddress().toMatchObject({ strokes: [first] });
  await choose(page, "Data", "ring");
  await inAddress().toMatchObject({ dataset: "ring" });

  await page.getByRole("link", { name: "Sample" }).click();
  await retype(page, "Target", "logp = -x^");
  await expect.poll(() => page.evaluate(() => history.state?.draft?.text)).toBe("logp = -x^");
  await page.getByRole("link", { name: "Train" }).click();
  await choose(page, "Data", "painted");
  await inAddress().toMatchObject({ strokes: [first] });
  await page.getByRole("link", { name: "Sample" }).click();
  await expect.poll(() => field(page, "Target").textContent()).toBe("logp = -x^");
});
