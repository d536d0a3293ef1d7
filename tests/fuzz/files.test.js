import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect } from "vitest";
import { fromLink, init, Run, readTable, Trainer, toLink } from "../../www/api/index.ts";
import { readFile, readLink, writeFile } from "../../www/api/link.ts";
import { chart } from "../../www/exercises/engine/chart.ts";
import { mark } from "../../www/exercises/engine/mark.ts";
import { plan, planTraining } from "../../www/exercises/engine/plan.ts";
import { modelWork, questionOf, sceneOf, withData } from "../../www/exercises/engine/scene.ts";
import { readSheet } from "../../www/exercises/format/sheet.ts";
import { toHtml } from "../../www/exercises/text/to-html.ts";
import { picturesOf, readWork, writeWork } from "../../www/exercises/work/file.ts";
import { Work } from "../../www/exercises/work/work.ts";
import { packed } from "../inputs.js";
import { mutatedBytes, mutatedJson, mutatedText } from "./mutations.js";
import { property, unlessRefused } from "./support.js";

await init();

const fixture = (name) => readFileSync(`tests/fixtures/${name}`, "utf8");
const textsOf = (values) =>
  fc.oneof(
    mutatedJson(values).map((value) => JSON.stringify(value)),
    mutatedText(
      values.map((value) => JSON.stringify(value)),
      [...'{}[],:"'],
    ),
  );

function using(made, use) {
  try {
    return use(made);
  } finally {
    made.free();
  }
}

const MODEL = {
  target: "slider s = 1 in [0, 2]\nparam z[3]\nz ~ normal(d, s)",
  data: { d: [1, 2, 3] },
  sliders: { s: 1.5 },
  chains: 2,
  warmup: 2,
  seed: 3,
  start: [[0, 1, 2]],
};
const SAMPLERS = [
  { kind: "hmc", step: 0.1, leapfrogs: 3, mass: [1, 2, 3], jitter: 0.1 },
  { kind: "nuts", step: 0.5, targetAcceptance: 0.8, maxDepth: 3 },
  { kind: "ula", step: 0.1, beta: 1 },
  { kind: "componentwise", step: [1, 1, 1] },
  { kind: "slice", step: 1, maxWidths: 3 },
  { kind: "underdamped", step: 0.1, friction: 1, mass: 1 },
  { kind: "adaptive", step: 1 },
  { kind: "differential", step: 1 },
  { kind: "tempering", rungs: 3 },
  { kind: "gibbs", code: "z = normal_rng(d, s)" },
];
const TRAINING = {
  recipe: "textbook",
  seed: 2,
  width: 4,
  depth: 2,
  chains: 4,
  batch: 4,
  steps: 2,
  mu: [0, 0],
  sigma: 1,
};
const TRAININGS = [
  { ...TRAINING, dataset: "ring", points: 50, step: 0.01, rate: 0.1, jitter: 0, frequency: 1 },
  { ...TRAINING, recipe: "best", data: { x: [0, 1, 2, 4], y: [1, 0, 3, 2] } },
  { ...TRAINING, strokes: [{ width: 0.2, points: [0, 0, 1, 1], at: 0 }] },
];
const links = fc.constantFrom(
  ...SAMPLERS.map((sampler) => ({ experiment: { ...MODEL, sampler }, engine: 2 })),
  ...TRAININGS.map((training) => ({ training, engine: 2 })),
);

function start({ experiment, training }) {
  if (training) return using(new Trainer(training), (trainer) => trainer.step(2));
  return using(new Run(experiment, { derived: true }), (run) => [run.step(4), run.summary()]);
}

property("any link starts or is refused", 800, textsOf(links), (text) =>
  unlessRefused(async () => start(await readLink(packed(text)))),
);

property("any fragment is read or refused", 200, mutatedText(fc.constant(packed('{"experiment":{}}'))), (link) =>
  unlessRefused(() => fromLink(link)),
);

const files = links.map((contents) => JSON.parse(writeFile(contents)));
property("any experiment file starts or is refused", 200, textsOf(files), (text) =>
  unlessRefused(async () => start(await readFile(new Blob([text])))),
);

const anyExperiment = fc.record(
  {
    target: fc.string({ unit: "binary" }),
    data: fc.dictionary(fc.string(), fc.array(fc.double()), { noNullPrototype: true }),
    seed: fc.double(),
  },
  { noNullPrototype: true },
);
property("a link gives back exactly what went in", 150, anyExperiment, async (experiment) => {
  expect(await fromLink(await toLink(experiment))).toEqual(experiment);
});

const weights = fc.constant(JSON.parse(using(new Trainer(TRAININGS[0]), (trainer) => trainer.save())));
property("any weights file trains on, or is refused", 300, textsOf(weights), (text) =>
  unlessRefused(() => using(Trainer.load(text), (trainer) => [trainer.step(1), trainer.save()])),
);

const SHEET = fixture("sheet-v1.md");
const sheet = readSheet(SHEET);

property(
  "any work file is refused, or is marked and saved again",
  300,
  textsOf(fc.constant(JSON.parse(fixture("work-v1.json")))),
  async (text) => {
    const file = await unlessRefused(() => readWork(new Blob([text])));
    if (!file) return;
    const work = new Work().take(file);
    for (const id of ["gradient", "likelihood", "even"]) {
      const question = questionOf(sheet, sheet.parts.get(id), work);
      if (question) expect(mark(question).right).toBeTypeOf("boolean");
    }
    await unlessRefused(() => chart(sceneOf(sheet, sheet.figures.get("general"), work)));
    for (const pin of file.pins.values()) await unlessRefused(() => picturesOf(pin));
    const saved = writeWork(work.toFile(file.sheet));
    expect(writeWork(await readWork(new Blob([saved])))).toBe(saved);
  },
);

const PREPARE = { plot: chart, train: planTraining, sample: plan, sweep: plan, compare: plan };
const SHEET_WORDS = ["```", "```{formula} ", "\n## ", "\n  ", "{{", "}}", " in ", ...'[](),:="'];
const sheets = mutatedText(fc.constant(SHEET), SHEET_WORDS);

property("any sheet is refused, or its problems are at its lines", 1000, sheets, async (text) => {
  const lines = text.split(/\r\n?|\n/);
  const isAtALine = ({ line }) => expect(lines[line - 1]).toBeDefined();
  for (const problem of (await unlessRefused(() => readSheet(text), isAtALine))?.problems ?? [])
    await unlessRefused(() => Promise.reject(problem), isAtALine);
});

property("any sheet's values are marked and its figures planned, or refused", 40, sheets, async (text) => {
  const sheet = await unlessRefused(() => readSheet(text));
  const work = sheet && modelWork(sheet);
  for (const part of sheet?.parts.values() ?? []) {
    const question = ["value", "goals"].includes(part.check) && questionOf(sheet, part, work);
    if (question) await unlessRefused(() => mark(question));
  }
  for (const figure of sheet?.figures.values() ?? [])
    await unlessRefused(async () => PREPARE[figure.show](await withData(sceneOf(sheet, figure, work))));
});

const MARKUP = [
  ...[
    "$",
    "$$",
    "\n\n",
    "*",
    "`",
    "[a]",
    "![a]",
    "(",
    ")",
    "<",
    ">",
    '"',
    " ",
    "|",
    "\n|-|\n",
    "{",
    "}",
    "&#106;",
    ": ",
  ],
  ...["javascript:alert(1)", "//host.invalid/a", "https://host.invalid/a", "data:image/png,", "data:text/html,"],
  ...["<script>", "<img src=x onerror=", "\\href", "\\url", "\\includegraphics", "\\htmlStyle", "\\color", "\\text"],
];
const markup = fc.array(fc.constantFrom(...MARKUP), { size: "medium" }).map((pieces) => pieces.join(""));
property("no Markdown gives a script, a handler or a request", 1000, markup, (text) => {
  for (const [tag, name] of toHtml(text).matchAll(/<(\w+)[^>]*>/g)) {
    expect(name).toMatch(
      /^(p|a|img|em|strong|code|pre|blockquote|[ou]l|li|hr|br|t\w+|span|svg|path|line|m\w+|semantics|annotation)$/,
    );
    const attributes = Object.fromEntries(Array.from(tag.matchAll(/ ([\w:-]+)="([^"]*)"/g), (found) => found.slice(1)));
    expect(Object.keys(attributes).filter((key) => key.startsWith("on"))).toEqual([]);
    expect(attributes.src ?? "data:image/").toMatch(/^data:image\//);
    expect(attributes.href ?? "https:").toMatch(/^(https:|mailto:)/);
    expect(attributes.style ?? "").not.toContain("url(");
  }
});

async function expectTableOrRefusal(bytes) {
  const table = await unlessRefused(() => readTable(bytes));
  for (const column of Object.values(table?.columns ?? {})) expect(column).toHaveLength(table.lines.length);
}

const TABLES = [
  'Title\n\nname,when,mass\n"a, b",2024-01-31,1.5\nc,2024-02-01,NA\nTotal,,1.5\n',
  "t;y\n(s);(m)\n0;1,5\n1;2.000,5\n",
  "# x y\n1 2e-3\n3 4\n",
  "| a | b |\n|---|---|\n| 1:30 | 5% |\n| 2:00 | 6% |\n",
];
const tables = mutatedText(fc.constantFrom(...TABLES), [...',;|\t" .-', "\n\n", "NA", "sep=;\n"]);
property("any text is a table of equal columns, or is refused", 1000, tables, expectTableOrRefusal);

const grid = fc.integer({ min: 2, max: 4 }).chain((width) => {
  const row = fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }), { minLength: width, maxLength: width });
  return fc.array(row, { minLength: 1 });
});
property(
  "numbers are read exactly, or refused",
  300,
  fc.tuple(grid, fc.constantFrom(...",;\t ")),
  async ([rows, separator]) => {
    const names = rows[0].map((_, at) => `c${at}`);
    const text = [names, ...rows].map((cells) => cells.join(separator)).join("\n");
    const table = await unlessRefused(() => readTable(text));
    if (table)
      expect(names.map((name) => [...table.columns[name]])).toEqual(
        names.map((_, at) => rows.map((row) => row[at] + 0)),
      );
  },
);

const WORKBOOK = readFileSync("tests/fixtures/workbook.xlsx");
const parts = unzipSync(WORKBOOK);
const rezipped = fc
  .constantFrom(...Object.keys(parts).filter((name) => /sheet|workbook|Strings/.test(name)))
  .chain((name) =>
    mutatedText(fc.constant(strFromU8(parts[name])), ["9999", "ZZ", "<", "/"]).map((text) =>
      zipSync({ ...parts, [name]: strToU8(text) }),
    ),
  );
property(
  "any workbook is a table, or is refused",
  100,
  fc.oneof(rezipped, mutatedBytes(WORKBOOK)),
  expectTableOrRefusal,
);
