// Loads the WebAssembly core, and offers the calls that need no run.

import type * as bindings from "../core/mixwell.js";
import type { Experiment } from "./experiment.ts";
import type { Numbers } from "./numbers.ts";

let loading: Promise<void> | undefined;
let loaded: typeof bindings | undefined;

async function read(address: string | URL): Promise<Response | Uint8Array> {
  // Node cannot fetch a file, and an import of its file system would trouble bundlers.
  if (String(address).startsWith("file:") && typeof process !== "undefined")
    return process.getBuiltinModule("node:fs/promises").readFile(new URL(address));
  const response = await fetch(address);
  if (response.ok && !response.headers.get("Content-Type")?.includes("html")) return response;
  // It is no plain Error, since those are for bad input.
  throw new TypeError(`Mixwell's core is not at ${address}`, {
    cause: 'If your bundler left it out, pass the address of "mixwell/mixwell.wasm" as `init({ wasm })`.',
  });
}

async function load(address: string | URL = new URL("../core/mixwell_bg.wasm", import.meta.url)): Promise<void> {
  const [whole, module_or_path] = await Promise.all([import("../core/mixwell.js"), read(address)]);
  await whole.default({ module_or_path });
  loaded = whole;
}

/** Uses a part of the core until `init` has loaded the whole. */
export function adopt(part: typeof bindings): void {
  loaded ??= part;
}

/** Must finish before anything else is used, links apart. Calling it again does no harm. */
export function init(): Promise<void>;
/** For a bundler that does not copy the core by itself: `wasm` is the address of `mixwell/mixwell.wasm`. */
export function init(options: { wasm: string | URL }): Promise<void>;
export function init(options?: { wasm: string | URL }): Promise<void> {
  loading ??= load(options?.wasm).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

export function core(): typeof bindings {
  if (!loaded) throw new Error("Mixwell is not loaded yet. Call `await init()` first.");
  return loaded;
}

/** Every sampler, with a description of its settings. */
export function samplers(): bindings.Sampler[] {
  return core().samplers();
}

/** Reads a target without running it. */
export function describeTarget(target: Pick<Experiment, "target" | "data" | "sliders">): bindings.TargetDescription {
  return core().describeTarget(target);
}

/** ESS, MCSE and R-hat of any draws, as ArviZ defines them. A figure that is undefined is NaN. */
export function diagnose(chains: readonly Numbers[]): bindings.Diagnostics {
  return core().diagnose(chains);
}
