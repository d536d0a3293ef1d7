// The site with its host stopped, and across releases.

import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, unzipSync, zipSync } from "fflate";
import { build } from "vite";
import { beforeAll, expect, test } from "vitest";
import { readLink, writeLink } from "../../lib/api/link.js";
import { scratchFolder } from "../package/shell.js";
import { answerBox, markOf, saved, shipped } from "./exercises.js";
import { host, stored, useDevices } from "./host.js";
import { button, choose, exported, field, iteration } from "./page.js";

const newDevice = useDevices();
const scratch = scratchFolder();
const [FIRST, SECOND] = ["dist", join(scratch, "second")];
const SLOW = { experiment: { target: "logp = -x^4", sampler: { kind: "mala" } }, view: { speed: 1 } };

const idOf = (site) => readFileSync(join(site, "index.html"), "utf8").match(/"mixwell-release" content="(\w+)"/)[1];
const releaseOn = (page) => page.locator("meta[name=mixwell-release]").getAttribute("content");
const moving = (page) => expect.poll(() => iteration(page)).toBeGreaterThan(0);
const pause = (page) => button(page, "Pause").click();
const linked = (page) => expect.poll(async () => (await readLink(page.url())).experiment);
const announced = (page) => page.getByText("A new version of Mixwell is ready.").waitFor();
const storedReleases = (page) =>
  expect.poll(() => page.evaluate(async () => (await caches.keys()).map((name) => name.split(" ").at(-1))));

/** Has the browser look for a release now, and resolves to what becomes of it. */
const update = (page) =>
  page.evaluate(async () => {
    const { installing, waiting, active } = await (await navigator.serviceWorker.ready).update();
    const newest = installing ?? waiting ?? active;
    while (!["activated", "redundant"].includes(newest.state))
      await new Promise((resolve) => newest.addEventListener("statechange", resolve));
    return newest.state;
  });

/** A release that differs from the second in its pages alone. */
function later(id) {
  const site = join(scratch, id);
  cpSync(SECOND, site, { recursive: true });
  for (const path of readdirSync(site).flatMap((name) => (name === "assets" ? [] : join(site, name))))
    writeFileSync(path, readFileSync(path, "utf8").replace(idOf(SECOND), id));
  return site;
}

/** Large enough that the reader unzips it in a worker of its own. */
function largeWorkbook(length) {
  const files = unzipSync(readFileSync("tests/fixtures/workbook.xlsx"));
  const cell = (column, row) => `<c r="${column}${row}"><v>${Math.sin(row)}</v></c>`;
  const rows = Array.from({ length }, (_, at) => `<row r="${at + 1}">${cell("A", at + 1)}${cell("B", at + 1)}</row>`);
  for (const name of Object.keys(files).filter((name) => /worksheets\/\w+\.xml$/.test(name)))
    files[name] = strToU8(`<worksheet><sheetData>${rows.join("")}</sheetData></worksheet>`);
  return { name: "large.xlsx", mimeType: "application/zip", buffer: Buffer.from(zipSync(files)) };
}

// No asset of the second build has the name of one of the first.
beforeAll(async () => {
  const names = { entryFileNames: "assets/2-[hash].js", chunkFileNames: "assets/2-[hash].js" };
  const rolldownOptions = { output: { ...names, assetFileNames: "assets/2-[hash][extname]" } };
  await build({ logLevel: "error", build: { outDir: SECOND, rolldownOptions }, worker: { rolldownOptions } });
});

test("after one visit, everything works with the host stopped", async () => {
  const { origin, requests, stop } = await host({ "/course/": FIRST });
  const page = await (await newDevice())(`${origin}/course/`);
  await pause(page);
  await stored(page);
  const indexOf = (pattern) => requests.findIndex((path) => pattern.test(path));
  expect(indexOf(/service-worker/)).toBeGreaterThan(indexOf(/\.wasm$/));
  await stop();
  const failed = [];
  page
    .context()
    .on("requestfailed", (request) => /ABORTED/.test(request.failure().errorText) || failed.push(request.url()));

  // This worker started before the site was stored, and now needs the whole core.
  await choose(page, "Sampler", "slice");
  await linked(page).toMatchObject({ sampler: { kind: "slice" } });
  await page.goto("about:blank");
  await page.goto(`${origin}/course/?hide=readings${await writeLink(SLOW)}`);
  await moving(page);
  await page.locator(".cm-editor").first().waitFor();
  await pause(page);
  expect(String(await exported(page, /SVG/))).toMatch(/<svg/);

  await page.getByRole("link", { name: "Train" }).click();
  await moving(page);
  await pause(page);
  await button(page, "Use your own table…").click();
  await page.getByRole("dialog").locator("[type=file]").setInputFiles(largeWorkbook(8000));
  await page.getByText("8,000 rows, 2 columns").waitFor();
  await page.getByRole("dialog").getByRole("button", { name: "Cancel" }).click();

  await page.getByRole("link", { name: "Exercises" }).click();
  await page.locator("a.card").first().click();
  const part = [...shipped("langevin-gibbs-rejection").parts.values()].find(({ kind }) => kind === "formula");
  await answerBox(page, part.number).fill(part.examples[0].answer);
  await page.keyboard.press("Enter");
  await markOf(page, part.number).toContain("Right");
  await page.locator("header").getByRole("link", { name: "Report" }).click();
  expect(await saved(page, /HTML/)).toMatch(/KaTeX_Math[^}]*data:font\/woff2/);
  const fonts = await page.evaluate(() =>
    Promise.all([...document.fonts].map(async (font) => (await font.load()).status)),
  );
  expect(new Set(fonts)).toEqual(new Set(["loaded"]));

  const assets = readdirSync("dist/assets").filter((name) => !/\.(woff|ttf)$/.test(name));
  await page.evaluate((names) => Promise.all(names.map((name) => fetch(`assets/${name}`))), assets);
  expect(failed).toEqual([]);
}, 120_000);

test("a release reaches a tab that reloads, while a tab left open keeps its own files", async () => {
  const folders = { "/": FIRST };
  const { origin, requests, stop } = await host(folders);
  const open = await newDevice();
  const page = await open(`${origin}/${await writeLink(SLOW)}`);
  await pause(page);
  await stored(page);
  const old = await open(page.url());
  await pause(old);

  folders["/"] = SECOND;
  await page.reload();
  await pause(page);
  await announced(page);
  expect(await releaseOn(page)).toBe(idOf(FIRST));
  await field(page, "Target").fill("logp = -x^6");
  await linked(page).toMatchObject({ target: "logp = -x^6" });
  await Promise.all([page.waitForEvent("load"), button(page, "Reload").click()]);
  expect(await releaseOn(page)).toBe(idOf(SECOND));
  await pause(page);
  await expect.poll(() => field(page, "Target").evaluate((box) => box.value ?? box.textContent)).toBe("logp = -x^6");

  requests.length = 0;
  folders["/"] = later("third");
  expect(await update(page)).toBe("activated");
  expect(requests.filter((path) => path.includes("assets"))).toEqual([]);

  // Two releases on, the host has neither the dialog nor the worker that the old tab now asks for.
  await announced(old);
  await button(old, "Later").click();
  await button(old, /^Open data/).click();
  await old.getByRole("dialog").locator("[type=file]").setInputFiles("tests/fixtures/workbook.xlsx");
  await old.getByText("3 rows, 2 columns").waitFor();
  await old.close();

  folders["/"] = later("fourth");
  expect(await update(page)).toBe("activated");
  await storedReleases(page).toEqual([idOf(SECOND), "third", "fourth"]);
  await stop();
  await page.reload();
  expect(await releaseOn(page)).toBe("fourth");
  await pause(page);
}, 120_000);

test("a release that is only partly on the host is not taken, and two sites on one origin keep apart", async () => {
  const folders = { "/": FIRST, "/other/": SECOND };
  let fault = () => false;
  const { origin, stop } = await host(folders, (request, response) => {
    // Some hosts send a page to an address with no extension.
    if (request.url.endsWith("train.html")) return response.writeHead(308, { Location: "train" }).end();
    return fault(request, response);
  });
  const open = await newDevice();
  const pages = [await open(`${origin}/exercises.html`)];
  await stored(pages[0]);
  pages.push(await open(`${origin}/other/exercises.html`));
  expect(await releaseOn(pages[1])).toBe(idOf(SECOND));
  await stored(pages[1]);

  folders["/"] = later("next");
  const oldPage = (response) => response.setHeader("Content-Type", "text/html").end(readFileSync("dist/index.html"));
  for (const [file, answer] of [
    [/\.wasm$/, (response) => response.writeHead(404).end()],
    [/\.wasm$/, oldPage],
    [/^\/index\.html$/, oldPage],
  ]) {
    fault = (request, response) => file.test(request.url) && answer(response);
    expect(await update(pages[0])).toBe("redundant");
    await pages[0].reload();
    expect(await releaseOn(pages[0])).toBe(idOf(FIRST));
  }
  fault = () => false;
  expect(await update(pages[0])).toBe("activated");

  await stop();
  for (const [path, id] of Object.entries({ "/train.html": "next", "/other/train": idOf(SECOND) })) {
    await pages[0].goto(origin + path);
    expect(await releaseOn(pages[0])).toBe(id);
    await pause(pages[0]);
  }
}, 120_000);

test("a visit mends a store that was emptied, and a forced reload does not lose the offline copy", async () => {
  const { origin, stop } = await host({ "/": FIRST });
  const page = await (await newDevice())(`${origin}/exercises.html`);
  await stored(page);
  await page.evaluate(async () => Promise.all((await caches.keys()).map((name) => caches.delete(name))));
  const debugging = await page.context().newCDPSession(page);
  await Promise.all([page.waitForEvent("load"), debugging.send("Page.reload", { ignoreCache: true })]);
  await stored(page);
  await expect.poll(() => page.evaluate(async () => (await caches.match("train.html"))?.ok)).toBe(true);
  await stop();
  await page.getByRole("link", { name: "Write your own" }).click();
  await page.getByRole("heading", { name: "The random walk" }).waitFor();
});
