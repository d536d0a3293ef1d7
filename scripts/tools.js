// Runs programs, and installs what a fresh clone lacks.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { constants, setPriority } from "node:os";

export const WASM = "wasm32-unknown-unknown";

// Windows finds npm's launchers only through a shell.
const SPAWNING = /** @type {const} */ ({ stdio: "inherit", shell: process.platform === "win32" });

/** @param {string} message @returns {never} */
export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

/** @param {string[]} command @param {import("node:child_process").SpawnSyncOptions} [options] */
function attempt([program = "", ...parameters], options) {
  return spawnSync(program, parameters, { ...SPAWNING, ...options });
}

/** @param {string[]} command */
export function run(...command) {
  if (attempt(command).status !== 0) fail(`Failed: ${command.join(" ")}`);
}

/**
 * Starts a program beside others. One that `yields` takes only the processor time that they leave.
 * @param {string[]} command
 */
export async function runBeside(command, { yields = false } = {}) {
  const child = spawn(command[0] ?? "", command.slice(1), SPAWNING);
  if (yields && child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  const [status] = await once(child, "exit");
  return status === 0 ? undefined : command.join(" ");
}

/** Waits for them all, so that none is left running after a failure. @param {ReturnType<typeof runBeside>[]} running */
export async function finish(running) {
  const failed = (await Promise.all(running)).filter(Boolean);
  if (failed.length > 0) fail(`Failed: ${failed.join("; ")}`);
}

export function installPackages() {
  const installed = statSync("node_modules/.package-lock.json", { throwIfNoEntry: false });
  if (!installed || installed.mtimeMs < statSync("package-lock.json").mtimeMs) {
    run("npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund");
  }
}

function hasWasmTarget() {
  const { stdout } = attempt(["rustc", "--print", "target-libdir", "--target", WASM], { stdio: "pipe" });
  return existsSync(String(stdout).trim());
}

export function installWasmTarget() {
  if (!hasWasmTarget()) attempt(["rustup", "target", "add", WASM]);
  if (!hasWasmTarget()) fail(`Rust's ${WASM} target is missing. Install it with: rustup target add ${WASM}`);
}
