// The commands behind `npm start`, `npm run build`, `npm test`, `npm run lint` and `npm run bench`.

import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { findChromium } from "./chromium.js";
import { fail, installPackages, installRust, run, WASM } from "./tools.js";

const [name = "", ...options] = process.argv.slice(2);

function buildCore() {
  run("cargo", "build", "--locked", "--release", "--lib", "--target", WASM);
  const module = join(process.env.CARGO_TARGET_DIR ?? "target", WASM, "release", "mixwell.wasm");
  run("cargo", "run", "--locked", "--quiet", "--package", "mixwell-bindgen", "--", module, "www/core");
}

function buildPackage() {
  buildCore();
  rmSync("lib", { recursive: true, force: true });
  run("npx", "tsc", "--project", "www/api");
  cpSync("www/core", "lib/core", { recursive: true });
}

function build() {
  buildPackage();
  run("npx", "vite", "build", "--logLevel", "warn");
}

/** @type {Record<string, () => void>} */
const commands = {
  build,
  package: buildPackage,
  start() {
    build();
    run("npx", "vite", "preview", ...options);
  },
  test() {
    findChromium();
    build();
    run("cargo", "test", "--locked");
    run("npx", "vitest", "run", ...options);
  },
  lint() {
    run("cargo", "fmt", "--all", "--check");
    run("cargo", "clippy", "--locked", "--workspace", "--all-targets", "--", "-D", "warnings");
    run("cargo", "clippy", "--locked", "--target", WASM, "--", "-D", "warnings");
    run("npx", "biome", "ci");
    buildCore();
    run("npx", "tsc");
  },
  bench() {
    build();
    run("node", "bench/main.js", ...options);
  },
};

const command = commands[name] ?? fail(`The commands are: ${Object.keys(commands).join(", ")}`);
installPackages();
installRust();
command();
