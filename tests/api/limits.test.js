// Each limit of docs/limits.md refuses what is just past it, in words that give the limit.

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { checkFormula, Draws, describeTarget, fromLink, init, Run, readTable, Trainer } from "mixwell";
import { expect, test } from "vitest";
import { readFile, unpack } from "../../lib/api/link.js";
import { many } from "../inputs.js";

await init();

const MANUAL = readFileSync("docs/limits.md", "utf8");
const WIDE = "param z[1000]\nz ~ normal(0, 1)";
const run = (fields) => new Run({ target: "param z[3]\nz ~ normal(0, 1)", sampler: { kind: "mala" }, ...fields });
const read = (target, data) => describeTarget({ target, data });
const code = (code) => run({ sampler: { kind: "custom", code }, chains: 1 }).step(1);
const train = (fields) => new Trainer({ dataset: "ring", points: 50, ...fields });
const paint = (strokes) => new Trainer({ strokes });
const link = (text) => `#v1.${deflateSync(text, { level: 1 }).toString("base64url")}`;
/** Each function calls the one before it twice. */
const doubling = (first, levels) =>
  `f0(u) = ${first}\n${many(levels, (at) => `f${at + 1}(u) = f${at}(u) + f${at}(u)`).join("\n")}\nlogp = x + f${levels}(1)`;

const WORKBOOK = unzipSync(readFileSync("tests/fixtures/workbook.xlsx"));
const SHEET = "xl/worksheets/sheet2.xml";
const withRow = (row) =>
  zipSync({ ...WORKBOOK, [SHEET]: strToU8(strFromU8(WORKBOOK[SHEET]).replace("</sheetData>", `${row}</sheetData>`)) });

function claimingToUnpackTo(size) {
  const bytes = Buffer.from(zipSync(WORKBOOK, { level: 0 }));
  bytes.writeUInt32LE(size, bytes.indexOf("PK\x01\x02") + 24);
  return bytes;
}

test.each([
  ["text", "100,000", () => read(`logp = x${" ".repeat(100_000)}`)],
  ["a name", "200", () => read(`logp = ${"a".repeat(201)}`)],
  ["a column's name", "200", () => read("logp = x", { ["a".repeat(201)]: [1] })],
  ["nesting", "200", () => read(`logp = ${"(".repeat(201)}x${")".repeat(201)}`)],
  ["nested blocks", "200", () => code(`${"if 1 {".repeat(201)}${"}".repeat(201)}`)],
  [
    "nested calls",
    "400",
    () => read(`f0(u) = u\n${many(400, (at) => `f${at + 1}(u) = f${at}(u)`).join("\n")}\nlogp = f400(x)`),
  ],
  ["expanded terms", "200,000", () => read(doubling("u", 17))],
  ["operations", "2,000", () => read(`logp = x\n${many(1000, (at) => `logp += sin(x + ${at})`).join("\n")}`)],
  ["listed terms", "5,000", () => read(`logp = sum([${many(5001, () => "x")}])`)],
  ["a vector", "200,000", () => read("logp = sum(x*(1:200001))")],
  [
    "all vectors",
    "20,000,000",
    () => read(`v = x*(1:200000)\n${many(51, (at) => `logp += sum(sin(v + ${at}))`).join("\n")}`),
  ],
  ["folding", "50,000,000", () => read(doubling("length(d)", 8), { d: new Float64Array(200_000) })],
  ["unknowns", "1,000", () => read("param z[1001]\nlogp = sum(z)")],
  ["rows", "200,000", () => read("logp = x", { d: new Float64Array(200_001) })],
  ["columns", "10,000", () => read("logp = x", Object.fromEntries(many(10_001, (at) => [`c${at}`, 1])))],
  [
    "an answer's variables",
    "50",
    () =>
      checkFormula({ answer: "1", expected: "1", variables: Object.fromEntries(many(51, (at) => [`c${at}`, [0, 1]])) }),
  ],
  ["chains", "10,000", () => run({ chains: 10_001 })],
  ["leapfrogs", "10,000", () => run({ sampler: { kind: "hmc", leapfrogs: 10_001 } })],
  ["doublings", "15", () => run({ sampler: { kind: "nuts", maxDepth: 16 } })],
  ["rungs", "200", () => run({ sampler: { kind: "tempering", rungs: 201 } })],
  ["ladders", "20,000,000", () => run({ target: WIDE, chains: 101, sampler: { kind: "tempering", rungs: 200 } })],
  ["warm-up", "1,000,000,000", () => run({ warmup: 1e9 + 1 })],
  ["one step", "1,000,000,000", () => run().step(1e9 + 1)],
  [
    "an iteration's leapfrogs",
    "100,000,000,000",
    () => run({ target: WIDE, chains: 10_000, sampler: { kind: "hmc", leapfrogs: 10_000 } }),
  ],
  [
    "an iteration's sweep",
    "100,000,000,000",
    () => run({ target: `${WIDE}\nlogp += sum(sin(z[1]*(1:9000)))`, chains: 10_000, sampler: { kind: "slice" } }),
  ],
  ["code's operations", "300,000,000", () => code("v = rand()*(1:100000)\nwhile 1 { w = exp(v) }\nx = x")],
  [
    "code's vectors",
    "10,000,000",
    () => code(`v = rand()*(1:200000)\n${many(50, (at) => `a${at} = v + ${at}`).join("\n")}\nx = x`),
  ],
  ["a network's width", "128", () => train({ width: 129 })],
  ["a network's depth", "6", () => train({ depth: 7 })],
  ["Langevin steps", "10,000", () => train({ steps: 10_001 })],
  ["a training iteration", "20,000,000,000", () => train({ chains: 1000, steps: 10_000 })],
  ["strokes", "2,000", () => paint(many(2001, () => ({ width: 1, points: [0, 0] })))],
  ["painted points", "100,000", () => paint([{ width: 1, points: new Float64Array(200_002) }])],
  ["a model's draws", "1,000,000", () => train().sample(1e6 + 1, "grid")],
  ["a model's Langevin draws", "100,000,000", () => train().sample(1e6, "langevin")],
  ["a replay", "1,000,000", () => read({ training: { dataset: "ring" }, iterations: 1e6 + 1 })],
  [
    "variables of draws",
    "2,000",
    () => new Draws({ names: many(2001, (at) => `c${at}`), columns: many(2001, () => [1, 2]) }),
  ],
  ["a sheet's link", "4 MB", () => unpack(link(" ".repeat(4e6 + 1)))],
  ["JSON's depth", "20", () => fromLink(link("[".repeat(21)))],
  ["JSON's pieces", "250,000", () => fromLink(link(`[${'"",'.repeat(250_000)}0]`))],
  ["a file", "64 MB", () => readFile({ size: 64e6 + 1 })],
  ["a table's bytes", "200 MB", () => readTable(new Uint8Array(200e6 + 1))],
  ["a table's line", "2,000,000", () => readTable(`a,b\n${",".repeat(2e6 + 1)}\n1,2`)],
  ["a table's columns", "10,000", () => readTable(many(10_001, String).join())],
  ["a workbook's bytes", "30 MB", () => readTable(Buffer.concat([zipSync(WORKBOOK)], 30e6 + 1))],
  ["a workbook's unpacked bytes", "250 MB", () => readTable(claimingToUnpackTo(250e6 + 1))],
  [
    "a workbook's stray cell",
    "16,000,000",
    () => readTable(withRow('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>')),
  ],
])("the limit on %s is %s", async (_, limit, pass) => {
  await expect(async () => pass()).rejects.toThrow(new RegExp(`(?<![\\d,])${limit}(?!,?\\d)`));
  expect(MANUAL).toContain(limit);
});

test("the limits leave room for large courses", () => {
  const large = [
    { chains: 10_000, sampler: { kind: "hmc", leapfrogs: 10_000 } },
    { target: WIDE, chains: 100, sampler: { kind: "componentwise" } },
    {
      target: "param a, b, c\nd ~ student_t(4, a + b*d, exp(c))",
      data: { d: many(200_000, (at) => at % 9) },
      sampler: { kind: "hmc", leapfrogs: 100 },
    },
  ];
  for (const fields of large) expect(() => run(fields).free()).not.toThrow();
  expect(() => train({ width: 128, depth: 6, chains: 1024, batch: 1024, steps: 100, jumps: 10 }).free()).not.toThrow();
});

test("a workbook may have formatted, empty cells anywhere, but no row past Excel's last", async () => {
  const { columns } = await readTable(zipSync(WORKBOOK));
  expect((await readTable(withRow('<row r="90000"><c r="XFD90000" s="0"/></row>'))).columns).toEqual(columns);
  await expect(readTable(withRow('<row r="4000000000"></row>'))).rejects.toThrow("damaged");
});

test("brackets and quotation marks inside a link's texts count for nothing", async () => {
  const experiment = { target: `\\"${"[".repeat(30)}\\`, sampler: { kind: "{".repeat(30) } };
  expect(await fromLink(link(JSON.stringify({ experiment })))).toEqual(experiment);
});

test("a message does not grow with the input that it quotes", () => {
  expect(() => run({ sampler: { kind: "a".repeat(1e6) } })).toThrow(
    /^There is no sampler called `a{100}\.\.\.`\. The samplers/,
  );
});

test("Inf and Infinity are inf, unless a text defines them", () => {
  for (const answer of ["Inf", "Infinity", "infinity"])
    expect(checkFormula({ answer, expected: "inf" }).correct).toBe(true);
  expect(checkFormula({ answer: "-Inf", expected: "inf" }).correct).toBe(false);
  expect(checkFormula({ answer: "Inf = 2\nInf", expected: "2" }).correct).toBe(true);
  expect(read("slider a = min(Inf, 3) in [0, 5]\nlogp = x").sliders[0].written).toBe(3);
  expect(read("Inf = 2\nslider a = min(Inf, 3) in [0, 5]\nlogp = x").sliders[0].written).toBe(2);
});
