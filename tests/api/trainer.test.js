import { readFileSync } from "node:fs";
import { describeTarget, fromLink, init, Run, samplers, Trainer, toLink, trainingOptions } from "mixwell";
import { beforeAll, expect, test } from "vitest";

beforeAll(() => init());

/** @param {string} name */
const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");

/** @param {import("mixwell").Training} training @param {number} iterations */
function trained(training, iterations) {
  const trainer = new Trainer(training);
  trainer.step(iterations);
  return trainer;
}

test("WebAssembly trains to the same bits as native code", () => {
  for (const { training, expected } of JSON.parse(fixture("training-replays.json"))) {
    const trainer = trained(training, 60);
    expect([...trainer.logDensity([0.5, -0.25]), ...trainer.chains().slice(0, 2), ...trainer.sample(1)]).toEqual(
      expected,
    );
  }
});

test("the defaults learn the moons, and Langevin is compared with the grid", () => {
  const trainer = trained({ dataset: "moons" }, 300);
  const { kl, heldOut, entropy, sure } = trainer.likelihood();
  expect([kl < 0.05, heldOut - entropy, sure]).toEqual([true, kl, true]);
  expect(trainer.progress()).toMatchObject({ iteration: 300, stopped: undefined });
  expect(trainer.progress().acceptance).toBeCloseTo(0.6, 0);
  const [short, long] = [1, 300].map((steps) => trainer.compare(1000, { step: 0.005, steps }));
  expect(short?.distance).toBeGreaterThan(1.5 * (long?.distance ?? 1));
  expect(trainer.sample(7, "langevin", { steps: 2 })).toHaveLength(14);
});

test("each recipe's described values are the ones it trains with", () => {
  const { recipes, settings, datasets } = trainingOptions();
  expect(datasets.map(({ name }) => name)).toEqual(["moons", "ring", "unequal-ring", "spirals", "checkerboard"]);
  for (const { name, values } of recipes) {
    const named = trained({ dataset: "ring", points: 100, recipe: name }, 3);
    const spelt = trained({ dataset: "ring", points: 100, ...named.resolved() }, 3);
    expect(named.resolved()).toMatchObject(JSON.parse(JSON.stringify(values)));
    expect(Object.keys(named.resolved())).toEqual(settings.map((setting) => setting.name).sort());
    expect(spelt.target().model).toEqual(named.target().model);
  }
});

test("plots are in the data's units, and follow the snapshot that is shown", () => {
  const data = { x: Float64Array.of(100, 140, 90, 120), y: [1, 2, 4, 3] };
  const trainer = trained({ data }, 40);
  expect(Array.from(trainer.data(10), Math.round).sort((a, b) => a - b)).toEqual([1, 2, 3, 4, 90, 100, 120, 140]);
  const { x, y } = trainer.window();
  expect(x[0] < 90 && x[1] > 140 && y[0] < 1 && y[1] > 4).toBe(true);
  const [left = 0, right = 0] = trainer.logDensity([100, 2, 120, 2]);
  const { energy } = trainer.landscape([90, 130], [1, 3], 2, 1);
  const density = trainer.landscape([90, 130], [1, 3], 2, 1, { density: true }).energy;
  expect(Math.max(...energy)).toBeCloseTo(Math.abs(left - right), 5);
  expect(Math.min(...density)).toBeCloseTo(Math.exp(-Math.abs(left - right)), 5);

  trainer.show(8);
  expect(trainer.snapshots()).toContain(8);
  expect(trainer.gradientField(x, y, 3, 3)).toEqual(trained({ data }, 8).gradientField(x, y, 3, 3));
  trainer.show();
  expect(trainer.progress().shown).toBe(40);
});

test("a painted model is a target for every sampler, and a link replays it", async () => {
  const trainer = trained({ strokes: [{ width: 0.3, points: [-1, 0, 1, 0] }] }, 20);
  trainer.paint({ width: 0.4, points: Float64Array.of(0, 1) });
  trainer.step(20);
  for (const { kind, settings } of samplers()) {
    const sampler = {
      kind,
      ...Object.fromEntries(settings.map(({ name, fallback }) => [name, fallback.suggested || undefined])),
    };
    const link = await toLink({ target: trainer.target({ compact: true }), sampler, warmup: 0 });
    const runs = [new Run({ target: trainer.target(), sampler, warmup: 0 }), new Run(await fromLink(link))];
    for (const run of runs) run.step(50);
    expect(link.length).toBeLessThan(400 + (sampler.code?.length ?? 0));
    expect(runs[1]?.draws("y")).toEqual(runs[0]?.draws("y"));
    expect(runs[0]?.exact().status).toBe("certain");
    expect(runs[0]?.exact().logZ).toBeCloseTo(trainer.likelihood().logZ, 4);
    expect(runs[0]?.landscape([-3, 3], [-3, 3], 9, 9)).toEqual(trainer.landscape([-3, 3], [-3, 3], 9, 9));
  }
  expect(describeTarget({ target: trainer.target() }).unknowns.map(({ name }) => name)).toEqual(["x", "y"]);
});

test("weights files load, and bad ones are refused", () => {
  const text = fixture("weights-v1.json");
  const trainer = Trainer.load(text);
  expect(trainer.likelihood().kl).toBeLessThan(0.1);
  expect(JSON.parse(trainer.save())).toEqual(JSON.parse(text));
  expect(() => Trainer.load(text.slice(0, 500))).toThrow("cut short");
  expect(() => Trainer.load("[1, 2]")).toThrow("not a Mixwell weights file");
});

test("bad input names its cause, and leaves the trainer usable", () => {
  expect(() => new Trainer({ data: { x: [1, Number.NaN], y: [1, 2] } })).toThrow("`data.x[2]` must be a finite number");
  expect(() => new Trainer({ data: { x: [1, 2], y: [-Infinity, 2] } })).toThrow("`data.y[1]` must be a finite number");
  const trainer = new Trainer({ dataset: "ring", points: 100 });
  expect(() => trainer.step(-1)).toThrow("`iterations`");
  expect(() => trainer.paint({ width: 0.1, points: [0, 0] })).toThrow("`strokes`");
  expect(() => trainer.logDensity([1])).toThrow("odd");
  // @ts-expect-error
  expect(() => trainer.sample(5, "gird")).toThrow("Did you mean `grid`?");
  expect(() => trainer.compare(1e6, { steps: 1e4 })).toThrow("past the limit");
  expect(trainer.logDensity([0, 0])[0]).toBeCloseTo(-Math.log(2 * Math.PI), 6);
  trainer.free();
  expect(() => trainer.step(1)).toThrow("freed");
});
