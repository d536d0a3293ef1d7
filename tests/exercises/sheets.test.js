// The sheets that come with Mixwell, marked by the page's own code.

import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { init } from "../../www/api/index.ts";
import { mark } from "../../www/exercises/engine/mark.ts";
import { rehearse } from "../../www/exercises/engine/rehearse.ts";
import { modelWork, questionOf, withData } from "../../www/exercises/engine/scene.ts";
import { readSheet } from "../../www/exercises/format/sheet.ts";
import { checksOf } from "../../www/exercises/teach/checks.ts";
import { toHtml } from "../../www/exercises/text/to-html.ts";

const FILES = [
  "www/exercises/sheets/langevin-gibbs-rejection.md",
  "www/exercises/sheets/tuning-hmc.md",
  "www/exercises/sheets/likelihood-and-energy.md",
  "www/exercises/teach/example.md",
  "tests/fixtures/sheet-v1.md",
];

const checker = {
  mark: async (question) => mark({ ...question, scene: question.scene && (await withData(question.scene)) }),
  draw: async (scene) => rehearse(await withData(scene)),
};

beforeAll(() => init());

test("sheet B's tuning can be done on a student's own model and data", async () => {
  const sheet = readSheet(readFileSync(FILES[1], "utf8"));
  // The posterior is normal about 500, with sd 1/2. On it, a proposal sd of 1.2 is accepted 44% of the time.
  const own = {
    oscillator: { answer: "param L, s\ny ~ normal(L, 1)\ns ~ normal(0, 0.5)" },
    dense: { answer: "y\n499\n500\n500\n501" },
  };
  const work = { entry: (id) => own[id] ?? modelWork(sheet).entry(id) };
  const marked = (id, settings) => checker.mark(questionOf(sheet, sheet.parts.get(id), work, settings));
  expect(await marked("dense-metropolis", { s: 1.2 })).toMatchObject({
    right: true,
    message: expect.stringContaining("not the sheet’s"),
  });
  expect((await marked("dense-metropolis", { s: [1.2, 0.1] })).right).toBe(false);
  expect((await marked("dense-hmc", { s: 1.2, eps: 0.55, L: 1 })).right).toBe(true);
});

describe.each(FILES)("%s", (file) => {
  const sheet = readSheet(readFileSync(file, "utf8"));

  test("reads without error, and its mathematics typesets", () => {
    expect(sheet.problems.map(({ line, message }) => `${line}: ${message}`)).toEqual([]);
    const prose = sheet.text
      .replace(/^```.*/gm, "")
      .replace(/^ {2}/gm, "")
      .replace(/^[a-z-]+: /gm, "\n");
    expect(toHtml(prose).match(/katex-error[^>]*|color:#cc0000.{80}/g)).toBeNull();
  });

  test("gives every marked part a mistake and, unless it is a choice, a second right answer", () => {
    const lacking = [...sheet.parts.values()].filter(({ kind, examples }) => {
      const rights = examples.filter(({ right }) => right).length;
      return kind !== "writing" && (rights === examples.length || (kind !== "choice" && rights < 2));
    });
    expect(lacking.map(({ number }) => number)).toEqual([]);
  });

  test.each(checksOf(sheet))("line $line: $subject", async ({ run }) => {
    expect(await run(checker)).toBeUndefined();
  });
});
