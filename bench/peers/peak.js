// The most arithmetic that WebAssembly SIMD can do on this core: independent products and sums, all in registers.

import { createRequire } from "node:module";
import { resolve } from "node:path";
import { inBrowser } from "./browser.js";
import { FOLDER, installFromNpm } from "./native.js";

const CHAINS = Array.from({ length: 12 }, (_, at) => at);
const TURNS = 200_000_000;
const each = (text) => CHAINS.map(text).join(" ");

const TEXT = `(module (func (export "spin") (param $turns i32) (param $one f32) (result f32)
  (local $ones v128) ${each((at) => `(local $v${at} v128)`)}
  (local.set $ones (f32x4.splat (local.get $one)))
  ${each((at) => `(local.set $v${at} (f32x4.splat (f32.const ${at + 1})))`)}
  (loop
    ${each((at) => `(local.set $v${at} (f32x4.${at % 2 ? "add" : "mul"} (local.get $v${at}) (local.get $ones)))`)}
    (br_if 0 (local.tee $turns (i32.sub (local.get $turns) (i32.const 1)))))
  (local.get $ones) ${each((at) => `(local.get $v${at}) f32x4.add`)}
  f32x4.extract_lane 0))`;

async function spinning(_, { bytes, turns, seeds }) {
  const { spin } = (await WebAssembly.instantiate(Uint8Array.from(bytes))).instance.exports;
  // The engine optimises between calls.
  for (let call = 0; call < 200; call++) spin(turns / 400, 1);
  await new Promise((resolve) => setTimeout(resolve, 1000));
  return seeds.map(() => {
    const began = performance.now();
    spin(turns, 1);
    return (performance.now() - began) / 1000;
  });
}

/** Work is in GFLOP. */
export async function peak(site, seeds) {
  installFromNpm("wabt");
  const wabt = await createRequire(import.meta.url)(resolve(FOLDER, "node_modules/wabt"))();
  const bytes = Array.from(wabt.parseWat("peak", TEXT).toBinary({}).buffer);
  const times = await inBrowser(site, spinning, { bytes, turns: TURNS, seeds });
  return times.map((seconds) => ({ seconds, work: (4 * CHAINS.length * TURNS) / 1e9, checks: [] }));
}
