// The limits on sheets, on work files and on what is typeset.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readSheet } from "../../www/exercises/format/sheet.ts";
import { toHtml } from "../../www/exercises/text/to-html.ts";
import { readWork } from "../../www/exercises/work/file.ts";
import { many } from "../inputs.js";

const block = (kind, id, ...fields) => [`\`\`\`{${kind}} ${id}`, ...fields.flat(), "```"].join("\n");
const figure = (id, ...fields) => block("figure", id, "caption: A figure.", "show: plot", ...fields);
const hinted = (id, hints) =>
  block(
    "writing",
    id,
    "ask: Why?",
    many(hints, () => "hint: So."),
  );

function firstProblem(...blocks) {
  try {
    return readSheet([block("sheet", "large", "format: 1"), "## One", ...blocks.flat()].join("\n")).problems[0];
  } catch (problem) {
    return problem;
  }
}

test.each([
  ["500 blocks and headings", 498, (count) => many(count, () => "## Another")],
  ["60 figures", 60, (count) => many(count, (at) => figure(`f${at}`))],
  ["60 blocks of code", 60, (count) => many(count, (at) => block("model", `m${at}`, "title: A", "text: logp = x"))],
  ["5,000 fields in a sheet", 98, (count) => [many(49, (at) => hinted(`w${at}`, 99)), hinted("last", count)].flat()],
  ["100 fields in a block", 99, (count) => hinted("w", count)],
  [
    "20 controls",
    20,
    (count) =>
      figure(
        "f",
        many(count, (at) => `entry: e${at} = 1`),
      ),
  ],
  ["10 figures to use", 10, (count) => [figure("f"), figure("g", `use: ${many(count, () => "f")}`)]],
  ["30 options", 30, (count) => figure("f", `menu: m = ${many(count, String)}`)],
  ["1,000 items", 1000, (count) => block("number", "n", "ask: ?", "answer: 1", `forbid: ${many(count, () => "exp")}`)],
])("a sheet can have %s", (limit, most, blocks) => {
  expect(firstProblem(blocks(most))).toBeUndefined();
  expect(firstProblem(blocks(most + 1)).message).toContain(`limit of ${limit}`);
});

test("a work file can have 2,000 answers and 500 pins", async () => {
  const work = JSON.parse(readFileSync("tests/fixtures/work-v1.json", "utf8"));
  const read = (fields) => readWork(new Blob([JSON.stringify({ ...work, ...fields })]));
  const blanks = (count) => Object.fromEntries(many(count, (at) => [`a${at}`, {}]));
  expect((await read({ entries: blanks(2000), pins: blanks(500) })).pins.size).toBe(500);
  for (const fields of [{ entries: blanks(2001) }, { pins: blanks(501) }])
    await expect(read(fields)).rejects.toThrow("2,000 answers and 500 pins");
  const { pins } = await read({ pins: { a: { tables: [[many(5000, String)]] } } });
  expect(pins.get("a").tables.flat(2)).toEqual(["These tables are too large to show."]);
});

test.each([
  ["a macro", String.raw`\def\a#1{#1#1}\a{\a{x}}`],
  ["a command", String.raw`\newcommand{\a}{x}\a`],
  ["a million columns", String.raw`\begin{alignedat}{1000000}x\end{alignedat}`],
  ["3,001 characters", "x".repeat(3001)],
])("a formula with %s stays as it was typed", (_, formula) => {
  expect(toHtml(`$${formula}$`)).toBe(`<p>${formula}</p>\n`);
});

test("ordinary environments are typeset", () => {
  for (const formula of [
    String.raw`\begin{alignedat}{2}a&=b\end{alignedat}`,
    String.raw`\left(\begin{matrix}a\end{matrix}\right)`,
  ])
    expect(toHtml(`$${formula}$`)).toContain('class="katex"');
});

test.each([
  ["formulas", "$x$ ".repeat(20_000)],
  ["short rows of a table", `${"|a".repeat(250)}|\n${"|-".repeat(250)}|\n${"a\n".repeat(250)}\n`.repeat(20)],
  ["references to an image", `[a]: data:image/png,${"A".repeat(100_000)}\n\n${"![a] ".repeat(5000)}`],
])("no number of %s gives more HTML than a page can take", (_, text) => {
  expect(toHtml(text).length).toBeLessThan(4e6);
});

test.each(["langevin-gibbs-rejection", "tuning-hmc", "likelihood-and-energy"])("%s could be twice as long", (id) => {
  const text = readFileSync(`www/exercises/sheets/${id}.md`, "utf8").replace(/^```.*/gm, "");
  const paragraphs = text.split("\n\n");
  const typeset = () => paragraphs.map((paragraph) => toHtml(paragraph));
  expect(typeset()).toEqual(typeset());
});
