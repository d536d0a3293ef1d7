import { codeVocabulary, describeCode, fromLink, init, Run, samplerCode, Trainer, toLink } from "mixwell";
import { beforeAll, expect, test } from "vitest";

beforeAll(() => init());

const target = "slider gamma = 2 in [1, 3]\nparam a, b[2]\nlogp = -(a^2 + dot(b, b))/gamma";

function thrown(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
}

test("a sampler opened as code keeps its settings, apart from the target's sliders, and travels in a link", async () => {
  const builtIn = { kind: "mala", step: 0.4 };
  const sampler = { kind: "custom", code: samplerCode(builtIn, { target }) };
  expect(describeCode({ target, sampler }).sliders).toMatchObject([{ name: "gamma_", written: 0.4 }]);
  const experiment = { target, warmup: 0, sliders: { gamma: 3 } };
  const runs = [{ ...experiment, sampler: builtIn }, await fromLink(await toLink({ ...experiment, sampler }))];
  const [expected, found] = runs.map((each) => {
    const run = new Run(each);
    run.step(50);
    return [run.draws("b[2]")[3].at(-1), run.summary().evaluations, run.summary().acceptance];
  });
  expect(found).toEqual(expected.map((value) => expect.closeTo(value, 9)));
});

test("an error says whether it is in the code, and the module stays usable", () => {
  const custom = (code) => ({ target, sampler: { kind: "custom", code } });
  expect(thrown(() => new Run({ ...custom("x = x"), target: "logp = q" })).field).toBeUndefined();
  expect(thrown(() => new Run(custom("\nx = x + q")))).toMatchObject({ field: "code", line: 2, column: 9 });
  const run = new Run(custom("i = 0\nwhile i < 1 {\n  y = grad(x + rand())\n}"));
  expect(thrown(() => run.step(1))).toMatchObject({ field: "code", line: 2 });
  expect(new Run(custom("x = x + 1")).watch().values).toMatchObject([{ line: 1, name: "x", length: 3 }]);
});

test("the vocabulary follows the kind of code", () => {
  const values = (kind) => codeVocabulary({ target, sampler: { kind } }).values;
  expect(values("custom").slice(0, 3)).toEqual(["x", "dim", "gamma"]);
  expect(values("gibbs").slice(0, 3)).toEqual(["a", "b", "dim"]);
});

test("a trainer's step throws its code's error, and stays stopped", () => {
  const trainer = new Trainer({ dataset: "moons", recipe: "textbook", code: "if x[1] > 1 {\n  x = x[3]\n}" });
  expect(thrown(() => trainer.step(5))).toMatchObject({ field: "code", line: 2 });
  expect(trainer.progress().stopped).toMatch(/Your step failed/);
});
