// Every page, tab and dialog, one after another in a single browser tab.

import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { pack, writeLink } from "../../lib/api/link.js";
import { upload } from "./exercises.js";
import { button, choose, description, field, iteration, tab } from "./page.js";

const SHEET = readFileSync("tests/fixtures/sheet-v1.md", "utf8");
const WORK = readFileSync("tests/fixtures/work-v1.json", "utf8");
const NORMAL = "logp = -x^2/2";

const go = (page, path) => page.goto(new URL(path, page.url()).href);
const sample = async (page, experiment, view) => go(page, `./${await writeLink({ experiment, view })}`);
const finished = (page) => page.getByText(/^Finished/).waitFor();

/** A page that moves takes the processor from the checks. */
async function pauseAfter(page, iterations) {
  await expect.poll(() => iteration(page)).toBeGreaterThan(iterations);
  await button(page, "Pause").click();
}

async function unfold(page) {
  await page.locator("main details").evaluateAll((all) => all.map((details) => details.toggleAttribute("open", true)));
}

/** Opens a dialog or a menu, and closes it again. */
async function peek(page, visit, name, prepare) {
  await page.getByRole("button", { name }).first().click();
  await page.locator("dialog[open], :popover-open").waitFor();
  await prepare?.();
  await visit(String(name), "dialog[open], :popover-open");
  await page.keyboard.press("Escape");
}

async function samplePage(page, visit) {
  const target = "param x\nparam s > 0\nx ~ normal(0, s)\ns ~ gamma(3, 2)";
  const comparison = {
    contenders: ["hmc", "rwm", "mala", "ula"].map((kind) => ({ sampler: { kind } })),
    evaluations: 2000,
  };
  const sweep = { knobs: [{ of: "sampler", name: "step", values: [0.1, 3] }], iterations: 200, curves: false };
  await sample(page, { target, sampler: { kind: "hmc" } }, { speed: 300, comparison, sweep });
  await pauseAfter(page, 100);
  await button(page, "Step").click();
  await page.getByRole("img", { name: "Energy", exact: true }).waitFor();
  await unfold(page);
  await visit("Chains");

  await peek(page, visit, "Share", async () => {
    await page.getByText("Hide or lock controls").click();
    await field(page, "Link for the class").waitFor();
  });
  for (const name of ["Export", "Help", "MCSE", /^Gallery/]) await peek(page, visit, name);
  await peek(page, visit, /^Open data/, async () => {
    await page.getByRole("dialog").locator("textarea").fill("Trial\na;b\n1;x\n2;\n3;y");
    await page.getByText("3 rows, 2 columns").waitFor();
  });

  for (const name of ["Diagnostics", "Pairs", "Compare", "Sweep"]) {
    await tab(page, name).click();
    await page.getByRole("tabpanel", { name }).getByRole("img").first().waitFor();
    if (name === "Compare" || name === "Sweep") await finished(page);
    await visit(name, ".stage");
  }
  await page.getByLabel("curves").check();
  await visit("Sweep’s curves", ".stage");

  await sample(page, { target: NORMAL, sampler: { kind: "rejection", proposal: "laplace(0, 1)" } });
  await page.getByRole("img", { name: "Envelope" }).waitFor();
  await pauseAfter(page, 10);
  await visit("Envelope", ".stage");

  await sample(page, { target: NORMAL, sampler: { kind: "smc" }, chains: 100 });
  await page.getByText(/: finished/).waitFor();
  await visit("Particles", ".readings");

  await sample(page, { target: "param z[20]\nz ~ normal(0, 1)", sampler: { kind: "rwm" } }, { tab: "Diagnostics" });
  await page.getByRole("img", { name: "90% intervals" }).waitFor();
  await pauseAfter(page, 100);
  await description(page, "Effective sample sizes").toMatch(/The lowest is [\d.]+, for z\[/);
  await visit("Many unknowns", ".stage");

  await sample(page, { target: NORMAL, sampler: { kind: "custom", code: "x = 2*randn() # too wide" } });
  await field(page, "Sampler code").waitFor();
  await pauseAfter(page, 10);
  await button(page, "Check").click();
  await page.getByRole("region", { name: "Verdict" }).waitFor();
  await field(page, "Target").fill("logp = -sqr(x)");
  await page.getByRole("alert").waitFor();
  await unfold(page);
  await visit("Code, its verdict and an error", ".settings");

  await go(page, "#v9.abc");
  await page.getByText("This link did not open").waitFor();
  await visit("A bad link");
}

async function trainPage(page, visit) {
  await go(page, `train.html${await writeLink({ training: { dataset: "moons", points: 1000 }, view: { steps: 5 } })}`);
  await pauseAfter(page, 10);
  await button(page, "Write your own loss").click();
  await page.locator(".cm-content").waitFor();
  await unfold(page);
  await visit("Train");
  await peek(page, visit, "Help");
  await tab(page, "Langevin against the grid").click();
  await page.locator(".distances").waitFor();
  await visit("Langevin against the grid", ".stage");
  await choose(page, "Data", "painted");
  await description(page, "Landscape").toBe("A blank sheet to paint on.");
  await page.getByRole("application").press("Enter");
  await page.keyboard.press("Enter");
  await pauseAfter(page, 0);
  await visit("Painting", ".stage, [aria-label='Data settings']");
}

async function exercisesPage(page, visit) {
  await go(page, "exercises.html");
  await page.locator("a.card").nth(2).waitFor();
  await visit("The sheets");
  await peek(page, visit, "Help");

  await go(page, await pack({ sheet: SHEET }));
  await field(page, "Answer to 1.1a").waitFor();
  await upload(page, "Open", { "work.json": WORK });
  await page
    .getByText(/^\d+ of \d+ points/)
    .first()
    .waitFor();
  for (const figure of await page.locator("figure.live").all()) {
    await figure.scrollIntoViewIfNeeded();
    await figure.locator("canvas, .notes p").first().waitFor();
    await figure.locator("progress").waitFor({ state: "detached" });
  }
  await page.evaluate(() => scrollTo(0, 0));
  await visit("A sheet");
  // Figures above the link are still changing its place, so a click could miss it.
  await page.getByRole("link", { name: "See your report" }).press("Enter");
  await page.getByRole("article", { name: "Report" }).waitFor();
  await page.locator(".pinned img").first().waitFor();
  await visit("Its report");

  await go(page, "#write");
  await page.locator("#part-ratio").waitFor();
  // A figure starts when it is first seen.
  await page.getByRole("img", { name: "Plot of figure 1" }).scrollIntoViewIfNeeded();
  await visit("Writing a sheet", ".source");
  await peek(page, visit, "Share");

  await go(page, "#marks");
  await upload(page, "Choose files…", { "one.json": WORK, "sheet.md": SHEET, "cut.json": "{" });
  await page.getByRole("table", { name: "Marks" }).waitFor();
  await visit("Marks");
}

/** Each calls `visit(name, part)` at every stop. `part` selects what is new there, unless all of the page is. */
export const TOURS = { Sample: samplePage, Train: trainPage, Exercises: exercisesPage };
