// Imports in www and src flow one way, as docs/architecture.md says. Imports of types and lazy imports count too.

import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { parseSync } from "vite";
import { expect, test } from "vitest";

/** Lowest first: a folder imports only from earlier rows. `.` stands for the files directly in the parent. */
const LAYERS = {
  "www/": [
    [".", "core", "styles", "offline"],
    ["api"],
    ["worker", "ui"],
    ["plots"],
    ["page", "diagnostics", "table", "verdict"],
    ["sample", "train"],
    ["exercises"],
  ],
  "www/exercises/": [
    ["format", "sheets", "styles"],
    ["text", "work"],
    ["engine"],
    ["figures"],
    ["parts"],
    ["report"],
    ["teach"],
    ["."],
  ],
};

function importsOf(file) {
  const text = readFileSync(file, "utf8");
  const { staticImports, staticExports, dynamicImports } = parseSync(file, text).module;
  return [...staticImports, ...staticExports.flatMap(({ entries }) => entries), ...dynamicImports]
    .flatMap(({ moduleRequest: request }) => (request ? text.slice(request.start + 1, request.end - 1) : []))
    .filter((path) => path.startsWith("."))
    .map((path) => posix.join(posix.dirname(file), path));
}

const files = readdirSync("www", { recursive: true })
  .map((path) => `www/${path.replaceAll(sep, "/")}`)
  .filter((file) => /\.tsx?$/.test(file) && !file.startsWith("www/core/"));
const imports = new Map(files.map((file) => [file, importsOf(file)]));

test.each(Object.entries(LAYERS))("the folders of %s import only from lower layers", (parent, layers) => {
  const folderOf = (path) => /^([^/]+)\//.exec(path.slice(parent.length))?.[1] ?? ".";
  const layerOf = (path) => layers.findIndex((folders) => folders.includes(folderOf(path)));
  const inside = (paths) => paths.filter((path) => path.startsWith(parent));
  const backwards = inside(files).flatMap((file) =>
    inside(imports.get(file))
      .filter((path) => folderOf(path) !== folderOf(file) && layerOf(path) >= layerOf(file))
      .map((path) => `${file} → ${path}`),
  );
  expect(inside(files).filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(backwards).toEqual([]);
});

test("no file imports itself through others", () => {
  const [seen, cycles] = [new Set(), []];
  const visit = (file, trail) => {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file].join(" → "));
    if (seen.has(file)) return;
    seen.add(file);
    for (const path of imports.get(file) ?? []) visit(path, [...trail, file]);
  };
  for (const file of files) visit(file, []);
  expect(cycles).toEqual([]);
});

/** Lowest first: a module of the crate uses only earlier ones. */
const MODULES = [
  ["words", "limits", "error", "finding", "input", "language"],
  ["math", "matrix", "random", "diagnostics", "graph"],
  ["target", "code", "sampler", "ebm", "run", "plot", "sheet", "marking", "wasm"],
].flat();
const REEXPORTED = { Run: "run", Experiment: "run" };

test("the crate's modules use only earlier ones", () => {
  const sources = readdirSync("src", { recursive: true }).filter((path) => path.endsWith(".rs") && path !== "lib.rs");
  const backwards = sources.flatMap((path) => {
    const own = MODULES.indexOf(/^\w+/.exec(path)[0]);
    const uses = readFileSync(`src/${path}`, "utf8").matchAll(/crate::(\w+|\{[^;]*\})/g);
    return [...uses]
      .flatMap(([, names]) => names.match(/(?<!::)\b\w+/g))
      .filter((name) => MODULES.indexOf(REEXPORTED[name] ?? name) > own)
      .map((name) => `${path} → ${name}`);
  });
  expect(sources.filter((path) => !MODULES.includes(/^\w+/.exec(path)[0]))).toEqual([]);
  expect(backwards).toEqual([]);
});
