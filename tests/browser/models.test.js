import { readFileSync } from "node:fs";
import { fromLink, init, Run } from "mixwell";
import { expect, test } from "vitest";
import { readLink, writeLink } from "../../lib/api/link.js";
import { OSCILLATOR } from "../../www/sample/models.ts";
import {
  alert,
  button,
  choose,
  downloaded,
  drop,
  enter,
  exported,
  field,
  findings,
  inAddress,
  tab,
  useSite,
} from "./page.js";

const open = useSite();
const finished = (page, runs) => page.getByText(`Finished: ${runs} of ${runs} runs`).waitFor();

/** A table's rows, as lists of numbers by the row's heading. */
async function numbers(page, name) {
  const rows = await page.getByRole("table", { name, exact: true }).locator("tbody tr").allInnerTexts();
  const read = (text) => Number.parseFloat(text.replaceAll(",", "").replace("−", "-"));
  return Object.fromEntries(
    rows.map((row) => row.split("\t")).map(([title, ...cells]) => [title.trim(), cells.map(read)]),
  );
}

async function useTable(page, name, text) {
  await button(page, "Open data, draws or an experiment…").waitFor();
  await drop(page, name, text);
  await button(page, "Use this table").click();
}

test("from a semicolon-separated file to a comparison table, and through its link again", async () => {
  const page = await open();
  const clean = readFileSync("www/sample/data/oscillator-dense.csv", "utf8");
  await field(page, "Target").fill(OSCILLATOR);
  await useTable(page, "messung.csv", clean.replaceAll(",", ";").replaceAll(".", ",").replaceAll("\n", "\r\n"));
  await expect.poll(async () => (await numbers(page, "Variables")).omega?.[0]).toBeCloseTo(1.6837, 2);

  await choose(page, "Sampler", "componentwise");
  await expect.poll(async () => (await numbers(page, "Variables")).omega?.[0]).toBeGreaterThan(30);
  await choose(page, "Sampler", "hmc");
  await button(page, "Metropolis sds").click();
  await inAddress(page).toMatchObject({
    sampler: { mass: Array(5).fill(expect.any(Number)) },
    start: Array(4).fill(expect.any(Array)),
  });
  await enter(page, "step", 0.45);
  await enter(page, "leapfrog steps", 3);
  await inAddress(page).toMatchObject({ sampler: { step: 0.45, leapfrogs: 3 } });

  await tab(page, "Compare").click();
  await enter(page, "evaluations each", 60_000);
  await expect.poll(async () => (await numbers(page, "Comparison")).evaluations).toEqual([60_000, 60_000]);
  await finished(page, 2);
  const { "ESS per second": speeds, ...table } = await numbers(page, "Comparison");
  const [hmc, metropolis] = table["ESS per 1,000 evaluations"];
  expect(hmc).toBeGreaterThan(5 * metropolis);
  expect(Math.min(...speeds)).toBeGreaterThan(0);

  await init();
  const run = new Run(await fromLink(page.url()));
  run.step(6000);
  const least = Math.min(...Object.values(run.summary().variables).map(({ essBulk }) => essBulk));
  expect(table["least ESS"][0]).toBe(Number(least.toPrecision(3)));

  await expect.poll(async () => (await readLink(page.url())).view.comparison?.evaluations).toBe(60_000);
  const again = await open(new URL(page.url()).hash);
  await finished(again, 2);
  expect(await numbers(again, "Comparison")).toMatchObject(table);
});

test("an empty cell is named, and its row can be dropped", async () => {
  const page = await open();
  await useTable(page, "growth.csv", "year,note,height\n1,,2.1\n2,a,NA\n3,,3.9\n4,,5.2\n5,b,5.8\n6,,7.1\n");
  await alert(page).toMatch(/Row 2 of the data column height/);
  await button(page, "Drop the incomplete row").click();
  await inAddress(page).toMatchObject({
    data: { year: [1, 3, 4, 5, 6] },
    target: expect.stringContaining("a + b*year"),
  });
});

test("a table that is waiting for its model survives a reload", async () => {
  const page = await open();
  await field(page, "Target").fill("param a, b\nparam s > 0\nheight ~ normal(a + b*yeer, s)");
  await useTable(page, "growth.csv", "year,height\n1,2.1\n3,3.9\n4,5.2\n5,5.8\n6,7.1\n");
  await expect.poll(() => page.evaluate(() => history.state?.draft?.table)).toContain("growth.csv");
  await page.reload();
  await alert(page).toMatch(/Did you mean year/);
  await field(page, "Target").fill("param a, b\nparam s > 0\nheight ~ normal(a + b*year, s)");
  await inAddress(page).toMatchObject({ data: { year: [1, 3, 4, 5, 6] }, sampler: { kind: "nuts" } });
});

test("a chain that is stuck at a bad start can be moved to a good one", async () => {
  const target = "param z[3]\nenergy = sum(z^2/2 + 1000*(z > 1)*(z - 1)^2)";
  const page = await open(await writeLink({ experiment: { target, sampler: { kind: "mala", step: 0.3 }, chains: 8 } }));
  await findings(page).toMatch(/Other chains move/);
  await button(page, "Start every chain where the best one is").click();
  await inAddress(page).toMatchObject({ start: [expect.any(Array)] });
  await findings(page).not.toMatch(/Stuck/);
});

test("divergences lead to the pairs plot, and exported draws can be dropped back in", async () => {
  const page = await open();
  await choose(page, "Preset", "Eight schools, centred");
  await findings(page).toMatch(/trajectories diverged/);
  await button(page, "Pause").click();
  await button(page, "Show where").click();
  await page.getByRole("img", { name: "Pairs" }).waitFor();
  await expect.poll(async () => String(await exported(page, "Pairs SVG"))).toMatch(/tau \(log\).*>diverged</s);

  await tab(page, "Diagnostics").click();
  await useTable(page, "draws.csv", String(await exported(page, /^Draws/)));
  await page.getByText(/draws in 4 chains/).waitFor();
  await expect.poll(async () => Object.keys(await numbers(page, "Variables")).length).toBe(11);
  const fromFile = await numbers(page, "Variables");
  await tab(page, "Diagnostics").click();
  await expect.poll(() => numbers(page, "Variables")).toEqual(fromFile);
});

test("a sweep reproduces ULA's variance, and can be cancelled and resumed", async () => {
  const experiment = { target: "slider s = 1 in [0.5, 3]\nlogp = -x^2/(2*s^2)", sampler: { kind: "ula", step: 0.1 } };
  const knobs = [
    { of: "sampler", name: "step", values: [0.5, 1] },
    { of: "slider", name: "s", values: [1, 2] },
  ];
  const page = await open(await writeLink({ experiment, view: { tab: "Sweep", sweep: { knobs, iterations: 1e9 } } }));
  await button(page, "Cancel").click();
  await page.getByText("Cancelled: 0 of 4 runs").waitFor();
  await button(page, "Resume").click();
  await enter(page, "iterations", 20_000);
  await finished(page, 4);
  await page.getByText("The numbers").click();
  const rows = page.getByRole("table", { name: "Sweep" }).locator("tbody tr");
  await expect.poll(() => rows.count()).toBe(4);
  for (const row of await rows.all()) {
    const [step, s, , mcse, sd] = (await row.getByRole("cell").allInnerTexts()).map(Number);
    // The sd of a normal has a smaller error than its mean, and is rounded by no more than that.
    expect(Math.abs(sd - s / Math.sqrt(1 - step / (2 * s * s)))).toBeLessThan(4.5 * mcse);
  }
  await enter(page, "values of step", Array.from({ length: 30 }, (_, at) => at + 1).join(" "));
  await alert(page).toMatch(/24 values/);
});

test("a table too large for a link survives a reload, and travels as a file", async () => {
  const page = await open();
  const rows = Array.from({ length: 30_000 }, (_, row) => `${row % 97},${row % 13}`);
  await useTable(page, "large.csv", `x,y\n${rows.join("\n")}`);
  await expect.poll(async () => (await readLink(page.url())).shelved).toBeTruthy();
  await page.reload();
  await page.getByText("30,000 rows").waitFor();
  await button(page, "Share").click();
  const file = await downloaded(page, button(page, "Save the experiment as a file"));

  await alert(await open(new URL(page.url()).hash)).toMatch(/not stored in this browser/);
  const other = await open();
  await button(other, "Open data, draws or an experiment…").waitFor();
  await drop(other, "broken.json", "{");
  await alert(other).toMatch(/damaged/);
  await drop(other, "shared.json", String(file));
  await other.getByText("30,000 rows").waitFor();
});
