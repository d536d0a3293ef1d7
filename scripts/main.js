// The commands behind `npm start`, `npm run build`, `npm test`, `npm run lint` and `npm run bench`, and behind
// `npm pack` and an install from a git URL, which both run `prepare`.

import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { findChromium } from "./chromium.js";
import { fail, finish, installPackages, installWasmTarget, run, runBeside, WASM } from "./tools.js";

const [name = "", ...options] = process.argv.slice(2);

/** Set where a build has just been made, or is in use. */
const isBuilt = Boolean(process.env.MIXWELL_IS_BUILT);

/** The whole core, and the small one that a first visit starts with. Each build uses one processor, so they run together. */
async function buildCore() {
  if (isBuilt) return;
  const cores = [
    { profile: "release", folder: "www/core", features: [] },
    { profile: "starter", folder: "www/core/starter", features: ["--no-default-features"] },
  ];
  const build = ["cargo", "build", "--locked", "--lib", "--target", WASM, "--profile"];
  const bindgen = ["--locked", "--quiet", "--package", "mixwell-bindgen"];
  await finish([
    ...cores.map(({ profile, features }) => runBeside([...build, profile, ...features])),
    runBeside(["cargo", "build", ...bindgen], { yields: true }),
  ]);
  const built = join(process.env.CARGO_TARGET_DIR ?? "target", WASM);
  await finish(
    cores.map(({ profile, folder }) =>
      runBeside(["cargo", "run", ...bindgen, "--", join(built, profile, "mixwell.wasm"), folder]),
    ),
  );
}

async function buildPackage() {
  if (isBuilt) return;
  await buildCore();
  rmSync("lib", { recursive: true, force: true });
  run("npx", "tsc", "--project", "www/api");
  cpSync("www/core", "lib/core", { recursive: true, filter: (path) => !path.endsWith("starter") });
  // The bindings' types name Symbol.dispose, which a user's `lib` may lack.
  const types = "lib/core/mixwell.d.ts";
  writeFileSync(types, `/// <reference lib="esnext.disposable" />\n${readFileSync(types, "utf8")}`);
}

async function build() {
  if (isBuilt) return;
  await buildPackage();
  run("npx", "vite", "build", "--logLevel", "warn");
}

/** The examples use the test profile too, so that nothing is compiled again. */
async function testCrate() {
  const examples = readdirSync("examples").map((file) => ["run", "--example", basename(file, ".rs")]);
  for (const task of [["test"], ...examples]) {
    const failure = await runBeside(["cargo", ...task, "--locked", "--profile", "test"], { yields: true });
    if (failure) return failure;
  }
}

/** npm also runs `prepare` after installing a checkout's own packages, which should not need Rust or take minutes. */
function isPlainInstall() {
  const { npm_command = "", npm_config_local_prefix } = process.env;
  return ["ci", "install"].includes(npm_command) && npm_config_local_prefix === process.cwd();
}

/** @type {Record<string, () => Promise<void>>} */
const commands = {
  build,
  package: buildPackage,
  prepare: build,
  async start() {
    await build();
    run("node", "cli/main.js", ...options);
  },
  async test() {
    findChromium();
    await build();
    // Browser tests spend much of their time waiting, which the others can use.
    const suites = options.length > 0 ? [options] : [["tests/browser"], ["--exclude", "tests/browser/**"]];
    await finish([testCrate(), ...suites.map((suite) => runBeside(["npx", "vitest", "run", ...suite]))]);
  },
  async lint() {
    run("cargo", "fmt", "--all", "--check");
    run("npx", "biome", "ci");
    run("cargo", "clippy", "--locked", "--workspace", "--all-targets", "--", "-D", "warnings");
    // The core's profile has the procedural macros compiled already.
    run("cargo", "clippy", "--locked", "--target", WASM, "--release", "--", "-D", "warnings");
    await buildCore();
    run("npx", "tsc");
    run("npx", "tsc", "--project", "www/offline");
  },
  async bench() {
    await build();
    run("node", "bench/main.js", ...options);
  },
};

const command = commands[name] ?? fail(`The commands are: ${Object.keys(commands).join(", ")}`);
if (name !== "prepare" || !isPlainInstall()) {
  installPackages();
  installWasmTarget();
  await command();
}
