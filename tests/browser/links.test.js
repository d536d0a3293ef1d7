// Links from earlier releases, and links that were made to do harm.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ENGINE } from "../../lib/api/engine.js";
import { readLink, writeLink } from "../../lib/api/link.js";
import links from "../fixtures/links-v1.json";
import { many, packed } from "../inputs.js";
import { markOf, upload } from "./exercises.js";
import { alert, button, drop, enter, field, iteration, useSite } from "./page.js";

const open = useSite();
const [earlier] = links;
const notice = (page) => page.getByText(/made by an earlier version of Mixwell.*draws may differ/);
const go = (page, hash) => page.evaluate((hash) => location.assign(hash), hash);

test.each([
  ["Sample", earlier.sample, "chains"],
  ["Train", `train.html${earlier.train}`, "width"],
])("an earlier engine's link says so on the %s page, until something is changed", async (_, link, setting) => {
  const page = await open(link);
  await notice(page).waitFor();
  await button(page, "Reset").click();
  await page.reload();
  await notice(page).waitFor();
  await enter(page, setting, 8);
  await notice(page).waitFor({ state: "detached" });
  await expect.poll(async () => (await readLink(page.url())).engine).toBe(ENGINE);
});

test("so do a figure's link, and an experiment in a work file", async () => {
  const page = await open(`exercises.html${earlier.figure}`);
  await notice(page).waitFor();
  await enter(page, "s", 1);
  await notice(page).waitFor({ state: "detached" });

  const [front, tuning] = ["sheet} format-one", "experiment} tuning"].map((start) => `\`\`\`{${start}\n`);
  const fields =
    "ask: Tune it.\ncaption: A run.\nshow: sample\ntarget: logp = -x^2\nsampler: rwm\ngoal: It moves.\n  acceptance > 0\nanswer: seed = 1";
  await go(page, packed({ sheet: `${front}format: 1\n\`\`\`\n## 1 Tuning\n${tuning}${fields}\n\`\`\`` }));
  await upload(page, "Open", { "work.json": readFileSync("tests/fixtures/work-v1.json") });
  await markOf(page, "1a").toMatch(/^Right.*earlier version of Mixwell/);
  await button(page, "Check").click();
  await notice(page).waitFor({ state: "detached" });
});

test("a model without its data shows its text, and runs as the link says once its table is opened", async () => {
  const experiment = {
    target: "param mu\nheight ~ normal(mu, 1)",
    sampler: { kind: "rwm", step: 0.7 },
    chains: 3,
    seed: 9,
  };
  const page = await open(await writeLink({ experiment, view: { speed: 1 }, shelved: "elsewhere" }));
  await alert(page).toContain("leaves out its table");
  await go(page, await writeLink({ experiment, view: { speed: 1 } }));
  await alert(page).toContain("height is not defined");
  await page.getByText("the plot shows an example").waitFor();
  expect(await field(page, "Target").textContent()).toContain("height ~ normal(mu, 1)");
  expect((await readLink(page.url())).experiment).toEqual(experiment);

  await drop(page, "heights.csv", "height\n1\n2\n");
  await button(page, "Use this table").click();
  await expect
    .poll(async () => (await readLink(page.url())).experiment)
    .toEqual({ ...experiment, data: { height: [1, 2] } });
  expect(await page.getByText("the plot shows an example").count()).toBe(0);
});

test("oversized links are refused, malformed views are ignored, and the Sample page goes on", async () => {
  const normal = { target: "logp = -x^2/2", sampler: { kind: "mala" } };
  const wide = { target: "param z[1000]\nz ~ normal(0, 1)", chains: 10_000 };
  const page = await open("#v1.cut");
  for (const [contents, words] of [
    [" ".repeat(17e6), "limit of 16 MB"],
    ["[".repeat(1e6), "20 levels of nesting"],
    [{ experiment: { ...normal, target: "x".repeat(1e6) } }, "100,000 characters"],
    [{ experiment: { ...wide, sampler: { kind: "hmc", leapfrogs: 10_000 } } }, "One iteration would"],
    [{ experiment: { ...normal, target: { training: { dataset: "ring" }, iterations: 1e15 } } }, "1,000,000"],
    [{ experiment: { ...wide, sampler: { kind: "smc" } } }, "600 MB of memory"],
  ]) {
    await go(page, packed(contents));
    await alert(page).toContain(words);
  }

  const odd = { toString: 1, valueOf: 1 };
  const labels = Object.fromEntries(many(2000, (at) => [`c${at}`, many(50, String)]));
  const contenders = [{ sampler: { kind: "hmc", step: odd }, sliders: { a: odd }, particles: odd }, odd];
  const view = {
    speed: odd,
    window: [odd],
    axes: odd,
    table: { title: odd, labels },
    comparison: { contenders, evaluations: 100 },
  };
  await go(page, packed({ experiment: { ...normal, data: { a: [1] } }, view, engine: odd }));
  await expect.poll(() => iteration(page)).toBeGreaterThan(0);
  await page.getByRole("tab", { name: "Compare" }).click();
  await page.getByText("Finished: 1 of 1 runs").waitFor();
  expect(await page.locator("*").count()).toBeLessThan(3000);
});

test("a sheet's link runs no script and makes no request", async () => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg"><image href="/leak"/><script>fetch("/leak")</script></svg>';
  const prose = [
    '<script>fetch("/leak")</script><img src="/leak" onerror="fetch(\'/leak\')">',
    "![a](./leak) [b](javascript:fetch('/leak')) $\\includegraphics{/leak}$",
    `![embedded](data:image/svg+xml;base64,${btoa(svg)})`,
    "$\\def\\a#1{#1#1#1#1}\\a{\\a{\\a{x}}}$ $\\begin{alignedat}{999999999}x\\end{alignedat}$",
    "$x$ ".repeat(100_000),
  ];
  const page = await open(
    `exercises.html${packed({ sheet: `\`\`\`{sheet} harm\nformat: 1\n\`\`\`\n${prose.join("\n## Next\n")}` })}`,
  );
  await page.getByRole("img", { name: "embedded" }).evaluate((image) => image.decode());
  expect(await page.locator("article :is(script, [onerror], a[href^=javascript], .katex:nth-child(99))").count()).toBe(
    0,
  );
  expect(page.requests.filter((url) => url.endsWith("leak"))).toEqual([]);
});
