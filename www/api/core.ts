// Loads the WebAssembly core, and offers the calls that need no run.

import * as bindings from "../core/mixwell.js";
import type { Experiment, Numbers } from "./experiment.ts";

let loading: Promise<void> | undefined;
let loaded = false;

async function load(): Promise<void> {
  const url = new URL("../core/mixwell_bg.wasm", import.meta.url);
  // Node cannot fetch a file, and an import of its file system would trouble bundlers.
  const source = url.protocol === "file:" ? process.getBuiltinModule("node:fs/promises").readFile(url) : url;
  await bindings.default({ module_or_path: source });
  loaded = true;
}

/** Must finish before anything else is used, links apart. Calling it again does no harm. */
export function init(): Promise<void> {
  loading ??= load().catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

export function core(): typeof bindings {
  if (!loaded) throw new Error("Mixwell is not loaded yet. Call `await init()` first.");
  return bindings;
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
