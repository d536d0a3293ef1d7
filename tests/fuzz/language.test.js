import * as fc from "fast-check";
import katex from "katex";
import { checkFormula, describeTarget, init, Run, samplerCode, Trainer, trainingOptions } from "mixwell";
import { expect } from "vitest";
import { PRESETS } from "../../www/sample/presets.ts";
import * as grammar from "./grammar.js";
import { mutatedText } from "./mutations.js";
import { expectPlaceIn, property, unlessRefused } from "./support.js";

await init();

const withMutations = (texts) => fc.oneof(texts, mutatedText(texts, grammar.WORDS));
const reading = (text, use) => unlessRefused(use, (error) => expectPlaceIn(text, error));

function sample(experiment) {
  const run = new Run({ chains: 2, warmup: 2, ...experiment }, { derived: true });
  try {
    run.step(5);
    return run.summary();
  } finally {
    run.free();
  }
}

const targets = fc.oneof(grammar.planeTarget, grammar.model, fc.constantFrom(...Object.values(PRESETS)));
property("any target is typeset, or refused at a place in its text", 1500, withMutations(targets), async (target) => {
  const described = await reading(target, () => describeTarget({ target, data: grammar.DATA }));
  for (const formula of described?.formulas.filter(({ length }) => length < 2500) ?? [])
    expect(() => katex.renderToString(formula, { strict: false })).not.toThrow();
});

property("any model runs or is refused", 150, grammar.model, (target) =>
  reading(target, () => sample({ target, data: grammar.DATA, sampler: { kind: "mala" } })),
);

property("any density of one or two unknowns runs or is refused", 15, grammar.planeTarget, (target) =>
  reading(target, () => sample({ target, sampler: { kind: "mala" } })),
);

const builtIn = ["mala", "componentwise", "hmc"].map((kind) => samplerCode({ kind }));
const programs = withMutations(fc.oneof(grammar.code, grammar.code, fc.constantFrom(...builtIn)));
property("any code runs, or is refused at a place in its text", 500, programs, (code) =>
  reading(code, () => sample({ target: "param z[3]\nz ~ normal(0, 1)", sampler: { kind: "custom", code } })),
);

const variables = { x: [-2, 2], v: { range: [0, 1], length: 2 } };
property("any answer is marked, or refused at a place in its text", 500, withMutations(grammar.answer), (answer) =>
  reading(answer, () => checkFormula({ answer, expected: "x + v", variables })),
);

property("an answer that can be the expected one is right", 300, grammar.answer, async (answer) => {
  const verdict = await unlessRefused(() => checkFormula({ answer, expected: answer, variables }));
  expect(verdict?.correct).not.toBe(false);
});

const own = fc.constantFrom("code", "loss").chain((field) => {
  const texts = mutatedText(fc.constant(trainingOptions()[field].starter), grammar.WORDS);
  return fc.tuple(fc.constant(field), texts);
});
property("any step or loss trains, or is refused at a place in its text", 150, own, ([field, text]) =>
  reading(text, () => {
    const trainer = new Trainer({ dataset: "ring", points: 50, recipe: "textbook", chains: 4, [field]: text });
    try {
      trainer.step(1);
    } finally {
      trainer.free();
    }
  }),
);
