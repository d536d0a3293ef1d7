// The sheet format, the work file, and what becomes of other people's text.

import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { ENGINE } from "../../www/api/engine.ts";
import { init } from "../../www/api/index.ts";
import { chart } from "../../www/exercises/engine/chart.ts";
import { mark } from "../../www/exercises/engine/mark.ts";
import { questionOf, sceneOf } from "../../www/exercises/engine/scene.ts";
import { withShare } from "../../www/exercises/figures/Bars.tsx";
import { readSheet } from "../../www/exercises/format/sheet.ts";
import { toHtml } from "../../www/exercises/text/to-html.ts";
import { picturesOf, readWork, writeWork } from "../../www/exercises/work/file.ts";
import { Work } from "../../www/exercises/work/work.ts";

const SHEET = readFileSync("tests/fixtures/sheet-v1.md", "utf8");
const WORK = readFileSync("tests/fixtures/work-v1.json", "utf8");
const read = (text) => readWork(new Blob([text]));
const marked = (sheet, id, work, answer) => mark(questionOf(sheet, sheet.parts.get(id), work, answer));

beforeAll(() => init());

describe("a sheet", () => {
  test("has its exercises, parts and figures in order, whatever its line ends", () => {
    for (const text of [SHEET, SHEET.replaceAll("\n", "\r\n")]) {
      const { title, exercises, parts, figures } = readSheet(text);
      expect(title).toBe("Every field of format 1");
      expect(exercises.map(({ number, parts }) => [number, parts.length])).toEqual([
        ["1.1", 7],
        ["2", 3],
      ]);
      expect(parts.get("gradient")).toMatchObject({
        number: "1.1a",
        points: 2,
        hints: ["First hint.", "Second hint."],
      });
      expect(parts.get("gradient").ask).toMatch(/\?\n\nIt has a second/);
      expect([...figures.keys()]).toEqual(["tuning", "posterior", "grid", "general", "training"]);
    }
  });

  test.each([
    ["{number} half", "{nubmer} half", "no block `nubmer`"],
    ["{number} half", "{number} gradient", "used twice"],
    ["{number} half", "{number}", "Give this block an id"],
    ["points: 2", "point: 2", "`point:` does not belong"],
    ["answer: 1/2\n", "", "needs `answer:`"],
    ["x in [-3, 3], mu", "x in [3, -3], mu", "cannot be read"],
    ["  It has a second", "It has a second", "indent it"],
    ["mistake: inf\n```", "mistake: inf", "has no end"],
    ["{{shape}}", "{{shapes}}", "`shapes` above"],
    ["[0.5, 0.5]", "[0.5, 0.6]", "add up to 1"],
  ])("reports %j changed to %j, and keeps the other blocks", (from, to, words) => {
    const text = SHEET.replace(from, to);
    const { problems, parts } = readSheet(text);
    expect(problems[0].message).toContain(words);
    expect(text.split("\n")[problems[0].line - 1]).toMatch(/^```\{|^point|^variables|^It has|^bars/);
    expect(parts.size).toBeGreaterThanOrEqual(9);
  });

  test.each([
    "```number half",
    "``` Number half",
    "```number",
    "```{number half",
    "```(number) half",
    "  ```{number} half",
    "```",
    "```\n{number} half",
  ])("reports a block that starts %j, and does not show it as code", (fence) => {
    const text = SHEET.replace("```{number} half", fence);
    const { problems, parts, exercises } = readSheet(text);
    expect(problems.map(({ message }) => message)).toEqual([expect.stringContaining("braces included")]);
    expect(text.split("\n")[problems[0].line - 1]).toBe(fence.split("\n")[0]);
    expect(parts.size).toBe(9);
    expect(JSON.stringify(exercises)).not.toContain("answer: 1/2");
  });

  test("leaves ordinary fenced code to its prose", () => {
    for (const fenced of [
      "```python\nx = 1\n```",
      "```code\nx = 1\n```",
      "```\nx = 1\n```",
      "````markdown\n```number a\n```\n````",
    ])
      expect(readSheet(`${SHEET}\n${fenced}`).problems).toEqual([]);
  });

  test("from a newer Mixwell, or that is no sheet, is refused in words", () => {
    expect(() => readSheet(SHEET.replace("format: 1", "format: 2\nnew: field"))).toThrow("format 2, from a newer");
    expect(() => readSheet("# Notes")).toThrow("first block");
    expect(() => readSheet(SHEET + " ".repeat(1e6))).toThrow("a million");
  });

  test("with any one line missing is read or refused, and never crashes the reader", () => {
    const lines = SHEET.split("\n");
    const refused = lines.flatMap((_, at) => {
      try {
        readSheet(lines.toSpliced(at, 1).join("\n"));
        return [];
      } catch (error) {
        return [error];
      }
    });
    expect(refused.every(({ line }) => line > 0)).toBe(true);
    expect(refused.length).toBeLessThan(6);
  });
});

describe("marking", () => {
  const sheet = readSheet(SHEET);
  const markOf = (id, answer) => marked(sheet, id, new Work(), answer);

  test("gives the sheet's own reason for any form of a known mistake, and places an error", () => {
    expect(markOf("gradient", "g(x) = -(mu - x) # mine")).toMatchObject({
      right: false,
      because: "It points towards the mean.",
    });
    expect(markOf("gradient", "g = mu - z")).toMatchObject({ right: false, error: { line: 1, column: 10 } });
    expect(markOf("gradient", "centre - x").message).toContain("You can use `x`, `mu`.");
    expect(markOf("likelihood", "sum(exponential_lpdf(x, rate))").right).toBe(false);
    expect(markOf("even", ["2"])).toMatchObject({ right: false, message: expect.stringContaining("more") });
    expect(markOf("even", ["2", "4", "3"])).toMatchObject({ right: false, because: "It leaves a remainder." });
  });

  test("a figure waits for an answer, and then draws it", () => {
    const [work, figure] = [new Work(), sheet.figures.get("general")];
    expect(chart(sceneOf(sheet, figure, work)).notes).toEqual([
      { message: "Answer 1.1a to see it here.", isError: false },
    ]);
    work.change("gradient", { answer: "g = 2x" });
    const { heights } = chart(sceneOf(sheet, figure, work)).shapes.find(({ name }) => name === "yours");
    expect([heights[0], heights.at(-1)]).toEqual([-6, 6]);
  });

  test("dragged bars stay a distribution, and can be exactly 0", () => {
    expect(withShare([0.5, 0.3, 0.2], 0, 0)).toEqual([0, 0.6, 0.4]);
    expect(withShare([1, 0, 0], 0, 0.5)).toEqual([0.5, 0.25, 0.25]);
    for (let step = 0, values = [0.2, 0.3, 0.5, 0]; step < 200; step++) {
      values = withShare(values, step % 3, ((step * 37) % 120) / 100 - 0.1);
      expect(values.reduce((sum, value) => sum + Math.round(100 * value), 0)).toBe(100);
      expect(Math.min(...values)).toBeGreaterThanOrEqual(0);
    }
  });
});

describe("a work file", () => {
  test("of version 1 gives the marks that it always gave, and is written back whole", async () => {
    const [file, sheet] = [await read(WORK), readSheet(SHEET)];
    const work = new Work().take(file);
    const marks = ["gradient", "likelihood", "even", "tuning"].map((id) => marked(sheet, id, work).right);
    expect(marks).toEqual([true, false, true, true]);
    expect((await picturesOf(file.pins.get("general 1")))[0].svg).toContain("<circle");
    expect(JSON.parse(writeWork(work.toFile(file.sheet)))).toEqual(JSON.parse(WORK));
  });

  test("records the engine on which an experiment was checked, until it is checked again", async () => {
    const work = new Work().take(await read(WORK));
    const saved = async () => (await read(writeWork(work.toFile({ id: "format-one" })))).entries.get("tuning").engine;
    work.change("tuning", { settings: { s: 1 } });
    expect(await saved()).toBeUndefined();
    work.change("tuning", { answer: { s: 1 } });
    expect(await saved()).toBe(ENGINE);
  });

  test("survives a revision that reorders options, and says so when one is reworded", async () => {
    const work = new Work().take(await read(WORK));
    const reordered = SHEET.replace("right: 2\n", "").replace("right: 4\n", "right: 4\nright: 2\n");
    expect(marked(readSheet(reordered), "even", work).right).toBe(true);
    expect(marked(readSheet(SHEET.replace("right: 4", "right: 6")), "even", work).message).toContain("have changed");
  });

  test("adds to the work that is there, and names the answers that clash", async () => {
    const [file, work] = [await read(WORK), new Work()];
    work.change("gradient", { answer: "mine", hints: 2 });
    work.change("half", { answer: "0.5" });
    expect(work.clashes(file)).toEqual(["gradient"]);
    work.take(file, "browser");
    expect(["gradient", "half", "likelihood"].map((id) => work.entry(id).answer)).toEqual(["mine", "0.5", "log(rate)"]);
    expect(work.take(file, "file").entry("gradient")).toMatchObject({ answer: "-(x - μ)", hints: 2 });
  });

  test("that is damaged or newer is refused, and one cannot bring marks or addresses of its own", async () => {
    await expect(read(WORK.slice(0, 300))).rejects.toThrow("damaged or cut short");
    await expect(read(WORK.replace('"version": 1', '"version": 2'))).rejects.toThrow("newer Mixwell");
    const forged = JSON.parse(WORK);
    forged.entries.likelihood.right = true;
    Object.assign(forged.pins["general 1"], { page: "javascript:", fragment: "//example.org", tables: 7 });
    const { entries, pins } = await read(JSON.stringify(forged));
    expect(entries.get("likelihood")).not.toHaveProperty("right");
    expect(pins.get("general 1")).toMatchObject({ page: "Exercises", fragment: "#", tables: [] });
  });
});

describe("Markdown", () => {
  test.each([
    "<script>alert(1)</script>",
    '<img src="x" onerror="alert(1)">',
    "[a](javascript:alert(1)) <javascript:alert(1)> [b](data:image/svg+xml,x)",
    "![a](https://example.org/pixel.png) ![b](//example.org/pixel.png)",
    "$\\href{javascript:alert(1)}{a} \\includegraphics{https://example.org/a.png}$",
    '$\\frac{<img src="x">$ $$\n</span><script>\n$$',
  ])("keeps %j as text", (text) => {
    expect(toHtml(text)).not.toMatch(/<(script|img)|<a href="(?!https:)/);
  });

  test("tells mathematics from prices, emphasis and lists", () => {
    expect(toHtml("It costs $5, or $6.")).toBe("<p>It costs $5, or $6.</p>\n");
    expect(toHtml("*so* sigma*x + 2*(a)*b")).toBe("<p><em>so</em> sigma*x + 2*(a)*b</p>\n");
    expect(toHtml("$a*b*c$ and `$x$`")).not.toContain("<em>");
    expect(toHtml(`$${"{".repeat(50_000)}$`)).toContain("{{{");
    expect(toHtml("$$\na\n+ b\n$$")).toMatch(/^<span class="katex-display">/);
  });
});
