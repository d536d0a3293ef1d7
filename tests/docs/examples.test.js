// Runs every fenced block of the README and the manual. The word after the fence names its kind, and JSON after that
// gives what the text around the block takes for granted.

import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import MarkdownIt from "markdown-it";
import { beforeAll, expect, test } from "vitest";
import { checkSampler, init, Run } from "../../www/api/index.ts";
import { mark } from "../../www/exercises/engine/mark.ts";
import { rehearse } from "../../www/exercises/engine/rehearse.ts";
import { withData } from "../../www/exercises/engine/scene.ts";
import { readSheet } from "../../www/exercises/format/sheet.ts";
import { checksOf } from "../../www/exercises/teach/checks.ts";
import { scratchFolder, shell, succeed } from "../package/shell.js";

/** It has the package installed. */
const project = scratchFolder();
const { scripts, bin } = JSON.parse(readFileSync("package.json", "utf8"));
/** These would start the tests again, or take minutes. */
const LONG_SCRIPT = /^npm (?:run )?(test|lint|bench)\b/;
const SOME_TESTS = /\bnpx vitest run\b/;

const filesIn = (folder, extension) =>
  readdirSync(folder).flatMap((name) => (name.endsWith(extension) ? join(folder, name) : []));
const squeezed = (text) => text.replace(/\s+/g, " ").trim();

/** A comment that starts with → says what is printed. In it, … stands for anything. */
function printedBy(code) {
  const claims = [...code.matchAll(/\/\/ →(.*(?:\n\/\/ .*)*)/g)].map(([, text]) => text.replaceAll("\n//", ""));
  const pieces = claims.flatMap((claim) => squeezed(claim).split("…"));
  return new RegExp(pieces.map((piece) => piece.replace(/[^\w\s]/g, "\\$&")).join(".*"));
}

function expectRightSampler(question) {
  const { correct, message } = checkSampler(question);
  expect(correct, message).toBe(true);
}

const KINDS = {
  async js(code) {
    writeFileSync(join(project, "example.mjs"), code);
    expect(squeezed(await succeed("node example.mjs", project))).toMatch(printedBy(code));
  },

  async sh(text) {
    const commands = text.split("\n").map((line) => line.replace(/(^|\s)#.*/, "").trim());
    for (const command of commands.filter(Boolean)) {
      if (LONG_SCRIPT.test(command)) {
        expect(scripts).toHaveProperty(LONG_SCRIPT.exec(command)[1]);
        continue;
      }
      if (SOME_TESTS.test(command)) {
        expect(await succeed(command.replace("vitest run", "vitest list --filesOnly"), ".")).toContain(".test.js");
        continue;
      }
      const { address, status, output } = await shell(command, /^npm (start|run)\b/.test(command) ? "." : project);
      if (address) expect(await (await fetch(address)).text()).toContain("<title>Mixwell");
      else expect(status, output).toBe(0);
    }
  },

  /** `npm test` compiles and runs everything in examples/. */
  rust(code) {
    const examples = filesIn("examples", ".rs").map((path) => readFileSync(path, "utf8"));
    expect(examples, "A Rust block must be part of a file in examples/").toContainEqual(expect.stringContaining(code));
  },

  target(target, experiment) {
    const run = new Run({ target, sampler: { kind: "nuts" }, warmup: 200, ...experiment });
    run.step(400);
    for (const { sd } of Object.values(run.summary().variables)) expect(sd).toBeGreaterThan(0);
    run.free();
  },

  sampler: (code, question) => expectRightSampler({ code, ...question }),
  gibbs: (code, question) => expectRightSampler({ code, kind: "gibbs", ...question }),

  /** The message that this target, or this sampler's code, is refused with. */
  error(message, { target = "logp = -x^2/2", code, ...experiment }) {
    const sampler = code ? { kind: "custom", code } : { kind: "rwm" };
    expect(() => new Run({ target, sampler, ...experiment }).step(1)).toThrow(message.trim());
  },

  /** An exercise sheet. */
  async markdown(text) {
    const sheet = readSheet(text);
    expect(sheet.problems).toEqual([]);
    const checker = {
      mark: async (question) => mark({ ...question, scene: question.scene && (await withData(question.scene)) }),
      draw: async (scene) => rehearse(await withData(scene)),
    };
    for (const { run, subject } of checksOf(sheet)) expect(await run(checker), subject).toBeUndefined();
  },
};

/** A diagram or the form of an address is `text`, and has nothing to run. */
const examples = ["README.md", ...filesIn("docs", ".md")].flatMap((file) =>
  new MarkdownIt()
    .parse(readFileSync(file, "utf8"), {})
    .filter(({ type, info }) => ["fence", "code_block"].includes(type) && info !== "text")
    .map(({ info, content, map }) => [`${file}:${map[0] + 1}`, info, content]),
);

beforeAll(async () => {
  mkdirSync(join(project, "node_modules/.bin"), { recursive: true });
  symlinkSync(resolve("."), join(project, "node_modules/mixwell"));
  symlinkSync(resolve(bin.mixwell), join(project, "node_modules/.bin/mixwell"));
  await init();
});

test.each(examples)("%s", async (_, info, content) => {
  const [, kind, given] = /^(\S*)\s*(.*)/.exec(info);
  expect([...Object.keys(KINDS), "text"], "The fence must name its kind").toContain(kind);
  await KINDS[kind](content, JSON.parse(given || "{}"));
});
