// What the property tests share. In CI each tries a few hundred seeded inputs.
// With FUZZ_SECONDS set, each tries fresh ones for that long.

import { runInNewContext } from "node:vm";
import * as fc from "fast-check";
import { expect, test } from "vitest";

const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);
const HANG_MILLISECONDS = 20_000;

export function property(name, runs, arbitrary, holds) {
  const quick = { seed: 1, numRuns: runs };
  const long = { numRuns: 1e9, plugins: [fc.interruptAfterTimeLimit(1000 * SECONDS)] };
  let tried = 0;
  const attempt = async (input) => {
    tried += 1;
    // Only a script's own timeout can interrupt a loop that never yields.
    await (SECONDS ? runInNewContext("holds(input)", { holds, input }, { timeout: HANG_MILLISECONDS }) : holds(input));
  };
  test(name, { timeout: 60_000 + 2000 * SECONDS }, async () => {
    await fc.assert(fc.asyncProperty(arbitrary, attempt), SECONDS ? long : quick);
    if (SECONDS) console.log(`${name}: ${tried} inputs`);
  });
}

/** A refusal is a plain Error whose message is one or more sentences, with nothing of our insides in it. */
function expectRefusal(error) {
  if (error?.name !== "Error") throw error;
  expect(error.message).toMatch(/^.{8,2000}[.?]$/s);
  expect(error.message).not.toMatch(/\[object |recursive use|null pointer/);
}

/** The error's place, if it has one, is a stretch of the text that starts on something visible. */
export function expectPlaceIn(text, { line, column, length }) {
  if (line === undefined || (line === 1 && column === 1 && length === 1)) return;
  const characters = [...(text.split(/\r\n|\r|\n/)[line - 1] ?? "")];
  expect(Math.min(line, column, length)).toBeGreaterThanOrEqual(1);
  expect(column + length - 1).toBeLessThanOrEqual(characters.length);
  expect(characters[column - 1]).toMatch(/\S/);
}

/** What `use` gives, or nothing if it refuses as it should. */
export async function unlessRefused(use, check = () => {}) {
  try {
    return await use();
  } catch (error) {
    expectRefusal(error);
    check(error);
    return undefined;
  }
}
