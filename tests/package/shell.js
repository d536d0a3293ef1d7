// Runs commands as a user would type them.

import { spawn } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, onTestFinished } from "vitest";

// Other tests are using the build, and npx must never fetch some other package of this name.
const ENVIRONMENT = { ...process.env, MIXWELL_IS_BUILT: "1", PORT: "0", npm_config_yes: "false", FORCE_COLOR: "0" };

/** A folder outside the checkout, for the tests of one file. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "mixwell-")));
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Resolves when the command ends, or when it starts to serve at an `address`, which it does until the test ends. */
export function shell(command, cwd) {
  const child = spawn(command, {
    cwd,
    shell: true,
    detached: true,
    env: ENVIRONMENT,
    stdio: ["ignore", "pipe", "pipe"],
  });
  return new Promise((resolve) => {
    let output = "";
    const read = (text) => {
      output += text;
      const address = /^Mixwell is at (\S+)\n/m.exec(output)?.[1];
      if (address) resolve({ address, output });
    };
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", read);
    child.on("close", (status) => resolve({ status, output }));
    onTestFinished(() => void (child.exitCode === null && process.kill(-child.pid)));
  });
}

/** What the command printed. */
export async function succeed(command, cwd) {
  const { status, output } = await shell(command, cwd);
  if (status !== 0) throw new Error(`${command} failed:\n${output}`);
  return output;
}
