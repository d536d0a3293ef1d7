// An export never destroys a file that it did not write.

import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { exportSite } from "../../cli/export.js";
import { scratchFolder } from "./shell.js";

const scratch = scratchFolder();
const RECORD = ".mixwell-export.json";

function folderOf(files, folder = mkdtempSync(join(scratch, "folder-"))) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

function filesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
}

const OLD = { "index.html": "old", "assets/a-1.js": "a", "assets/b-1.js": "b" };
const NEW = { "index.html": "new", "assets/a-2.js": "a2" };

test("a new export replaces the last, and leaves the user's files", () => {
  const own = { CNAME: "mine", "assets/photo.png": "mine" };
  const folder = folderOf(own);
  exportSite(folderOf(OLD), folder);
  folderOf({ "assets/b-1.js": "edited" }, folder);
  exportSite(folderOf(NEW), folder);
  expect(filesIn(folder)).toEqual({ ...own, ...NEW, "assets/b-1.js": "edited", [RECORD]: expect.any(String) });
});

test.each([
  [
    "index.html",
    "an edited page",
    (folder) => exportSite(folderOf(OLD), folder) && folderOf({ "index.html": "" }, folder),
  ],
  ["index.html", "the user's own page", (folder) => folderOf({ "index.html": "mine" }, folder)],
  ["index.html", "a folder", (folder) => folderOf({ "index.html/notes": "mine" }, folder)],
  ["index.html", "a link to nothing", (folder) => symlinkSync("missing", join(folder, "index.html"))],
  ["assets", "a link to a folder", (folder) => symlinkSync(folderOf({}), join(folder, "assets"))],
  [RECORD, "no record", (folder) => folderOf({ [RECORD]: "mine" }, folder)],
])("nothing is written if %s is %s", (name, _, prepare) => {
  const folder = folderOf({});
  prepare(folder);
  const before = filesIn(folder);
  expect(() => exportSite(folderOf(NEW), folder)).toThrow(`yours in ${folder}: ${name}.`);
  expect(filesIn(folder)).toEqual(before);
});

test("a record cannot name a file outside its folder", () => {
  const outer = folderOf({ "index.html": "old" });
  const folder = join(outer, "site");
  exportSite(folderOf(OLD), folder);
  folderOf({ [RECORD]: filesIn(folder)[RECORD].replace("index.html", "../index.html"), "index.html": "new" }, folder);
  exportSite(folderOf(NEW), folder);
  expect(existsSync(join(outer, "index.html"))).toBe(true);
});
