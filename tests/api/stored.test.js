// What was stored by an earlier release opens, and what a later one stored says so.

import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { ENGINE, engineNotice } from "../../www/api/engine.ts";
import { fromLink, init, Run, Trainer, toLink } from "../../www/api/index.ts";
import { pack, readFile, readLink, writeFile, writeLink } from "../../www/api/link.ts";
import links from "../fixtures/links-v1.json";

// Outside a browser there are no other tabs to listen to.
vi.stubGlobal("addEventListener", () => {});
const { entriesAt, openSheet } = await import("../../www/exercises/work/place.ts");
await init();

const fixture = (name) => readFileSync(`tests/fixtures/${name}`, "utf8");
const EXPERIMENT = {
  target: "slider s = 2 in [1, 5]\nparam mu\ny ~ normal(mu, s)",
  data: { y: [1.5, 2.5, -0, 4] },
  sliders: { s: 3 },
  sampler: { kind: "mala", step: 0.5 },
  chains: 2,
  warmup: 10,
  seed: 7,
  start: [[0.5]],
};
const TRAINING = { dataset: "ring", points: 500, recipe: "langevin", seed: 7 };

function drawsOf(experiment) {
  const run = new Run(experiment);
  run.step(15);
  return run.summary().draws;
}

describe.each(links)("a link of format 1 by engine $engine", ({ engine, sample, trained, train, sheet, figure }) => {
  test("opens its experiment", async () => {
    expect(await fromLink(sample)).toEqual(EXPERIMENT);
    expect(await readLink(sample)).toMatchObject({ engine, view: { speed: 50 } });
    expect(drawsOf(await fromLink(sample))).toBe(10);
    expect(drawsOf(await fromLink(trained))).toBe(20);
  });

  test("opens its training", async () => {
    const contents = await readLink(train);
    expect(contents).toMatchObject({ engine, training: TRAINING });
    expect(new Trainer(contents.training).settings()).toEqual(TRAINING);
  });

  test("opens its sheet, and a figure with its settings", async () => {
    expect((await openSheet(sheet.slice(1))).sheet).toMatchObject({ title: "A stored sheet", problems: [] });
    expect((await entriesAt(figure.split("/").at(-1))).get("noise").settings).toEqual({ s: 2, seed: 7 });
  });
});

test("an experiment file of format 1 opens", async () => {
  const contents = await readFile(new Blob([fixture("experiment-v1.json")]));
  expect(contents).toMatchObject({ experiment: EXPERIMENT, engine: 1 });
});

test("whatever replays from a seed records its engine, and keeps another's", async () => {
  expect((await readLink(await toLink(EXPERIMENT))).engine).toBe(ENGINE);
  expect((await readLink(await writeLink({ training: TRAINING }))).engine).toBe(ENGINE);
  expect((await readLink(await writeLink({ training: TRAINING, engine: 1 }))).engine).toBe(1);
  expect(JSON.parse(writeFile({ experiment: EXPERIMENT })).engine).toBe(ENGINE);
  expect(new Trainer(TRAINING).target({ compact: true }).engine).toBe(ENGINE);
});

test("a link keeps the weights of a model that another engine trained", async () => {
  const target = new Trainer(TRAINING).target();
  const linked = async (target) => (await fromLink(await toLink({ target, sampler: { kind: "mala" } }))).target;
  expect((await linked(target)).model).toBeUndefined();
  expect((await linked({ ...target, engine: 1 })).model.weights).toEqual([...target.model.weights]);
});

test("only another engine gets a notice", () => {
  expect(engineNotice("link", ENGINE)).toBeUndefined();
  expect(engineNotice("link", 1)).toMatch(/earlier version.*same settings.*draws may differ/);
  expect(engineNotice("link", ENGINE + 1)).toContain("newer version");
});

test("a newer link, experiment file or weights file says that it is newer", async () => {
  const newer = (name) => JSON.stringify({ ...JSON.parse(fixture(name)), version: 2 });
  const link = (await pack({})).replace("v1.", "v2.");
  await expect(readLink(link)).rejects.toThrow("format 2, from a newer Mixwell");
  await expect(openSheet(link.slice(1))).rejects.toThrow("format 2, from a newer Mixwell");
  await expect(readFile(new Blob([newer("experiment-v1.json")]))).rejects.toThrow("format 2, from a newer Mixwell");
  expect(() => Trainer.load(newer("weights-v1.json"))).toThrow("version 2, from a newer Mixwell");
});
