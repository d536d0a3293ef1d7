#!/usr/bin/env node
// The `mixwell` command.

import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { exportSite } from "./export.js";
import { serve } from "./serve.js";

const SITE = fileURLToPath(new URL("../dist", import.meta.url));
/** A browser keeps saved work and the offline copy by address, so the port is fixed, and one that other tools leave. */
const PORT = "6499";

const HELP = `Mixwell: a web page for learning Monte Carlo sampling and energy-based models.

  mixwell [--port N]   Serves the site to this computer alone, on port N, $PORT or ${PORT}.
                       Port 0 is any free one.
  mixwell export DIR   Writes the site into DIR, for any static host. It replaces an earlier export,
                       and leaves every other file as it is.
  mixwell --version
  mixwell --help`;

/** @param {string} message */
const misuse = (message) => new Error(`${message}\n\n${HELP}`);

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        port: { type: "string", short: "p" },
        help: { type: "boolean", short: "h" },
        version: { type: "boolean", short: "v" },
      },
    });
  } catch (error) {
    throw misuse(/** @type {Error} */ (error).message.replace(/\. To specify a positional.*/s, "."));
  }
}

/** Resolves to what the user is told. */
async function main() {
  const { values, positionals } = readArguments();
  const [command, folder, ...extra] = positionals;
  if (values.help) return HELP;
  if (values.version) return JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).version;
  if (!existsSync(SITE)) throw new Error("The site has not been built. In a checkout, run `npm run build` first.");

  if (command === undefined) {
    const port = values.port ?? (process.env.PORT || PORT);
    if (!/^\d+$/.test(port) || Number(port) > 65535) throw misuse(`A port is a number up to 65535, not "${port}".`);
    return `Mixwell is at ${await serve(SITE, Number(port))}\nPress Ctrl+C to stop.`;
  }
  if (command !== "export") throw misuse(`There is no command "${command}".`);
  if (!folder || extra.length > 0 || values.port) throw misuse("export takes one folder, and nothing else.");
  return `Wrote ${exportSite(SITE, folder)} files to ${folder}. Any static host can serve that folder, under any path.`;
}

try {
  console.log(await main());
} catch (error) {
  console.error(`mixwell: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
}
