// Copies the site into a folder. Only a file that an export wrote, and nobody has changed, is replaced or removed.

import { createHash } from "node:crypto";
import {
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, sep } from "node:path";

/** Holds the hash of each file that was written. */
const RECORD = ".mixwell-export.json";
const OWN_PATH = /^(assets\/)?\w[\w.-]*$/;
const NAMED_IN_A_REFUSAL = 5;

/** @param {string} path */
const entryAt = (path) => lstatSync(path, { throwIfNoEntry: false });

/** A link or a folder has no hash. @param {string} path */
const hashOf = (path) =>
  entryAt(path)?.isFile() ? createHash("sha256").update(readFileSync(path)).digest("hex") : undefined;

/** Assets come first and the service worker last, so a folder that is being served never names a missing file. @param {string} site */
function filesOf(site) {
  const paths = readdirSync(site, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll(sep, "/"));
  const rank = (/** @type {string} */ path) => (path.startsWith("assets/") ? 0 : path.endsWith(".html") ? 1 : 2);
  return paths.filter((path) => entryAt(join(site, path))?.isFile()).sort((a, b) => rank(a) - rank(b));
}

/** Undefined if something else has the record's name. @param {string} path @returns {Map<string, unknown> | undefined} */
function readRecord(path) {
  if (!entryAt(path)) return new Map();
  try {
    const { files } = JSON.parse(readFileSync(path, "utf8"));
    return entryAt(path)?.isFile() ? new Map(Object.entries(files).filter(([name]) => OWN_PATH.test(name))) : undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} folder @param {string[]} paths */
function refusal(folder, paths) {
  const more = paths.length > NAMED_IN_A_REFUSAL ? ` and ${paths.length - NAMED_IN_A_REFUSAL} more` : "";
  return new Error(
    `Nothing was written, because it would replace what is yours in ${folder}: ` +
      `${paths.slice(0, NAMED_IN_A_REFUSAL).join(", ")}${more}. Move that away, or choose another folder.`,
  );
}

/** Returns the number of files in the site. @param {string} site @param {string} folder */
export function exportSite(site, folder) {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new Error(`${folder} is not a folder.`);
  if (entryAt(join(folder, "assets"))?.isDirectory() === false) throw refusal(folder, ["assets"]);
  const earlier = readRecord(join(folder, RECORD));
  if (!earlier) throw refusal(folder, [RECORD]);

  const files = new Map(filesOf(site).map((path) => [path, hashOf(join(site, path))]));
  const isAsIn = (/** @type {Map<string, unknown>} */ hashes, /** @type {string} */ path) =>
    hashes.has(path) && hashOf(join(folder, path)) === hashes.get(path);
  const changing = [...files.keys()].filter((path) => !isAsIn(files, path));
  const inTheWay = changing.filter((path) => entryAt(join(folder, path)) && !isAsIn(earlier, path));
  if (inTheWay.length > 0) throw refusal(folder, inTheWay);

  for (const path of changing) {
    const copy = join(folder, path);
    mkdirSync(dirname(copy), { recursive: true });
    // Writing in place would also change any hard link to the file.
    rmSync(copy, { force: true });
    copyFileSync(join(site, path), copy);
  }
  for (const path of earlier.keys()) if (!files.has(path) && isAsIn(earlier, path)) rmSync(join(folder, path));
  writeFileSync(join(folder, RECORD), `${JSON.stringify({ files: Object.fromEntries(files) }, null, 2)}\n`);
  return files.size;
}
