import { type ComponentChild, render } from "preact";
import { Refusal } from "./Refusal.tsx";

/** The smallest module with a SIMD type: `(module (type (func (param v128))))`. */
const SIMD_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 1, 0x7b, 0);

const LACKS_SIMD =
  "Mixwell needs WebAssembly with SIMD, which this browser lacks or has switched off. " +
  "Open this address in an up-to-date Firefox, Chrome, Edge or Safari.";

/** Builds the page, unless the browser cannot run the core. */
export function start(build: () => ComponentChild): void {
  const canRun = typeof WebAssembly === "object" && WebAssembly.validate(SIMD_MODULE);
  const page = canRun ? build() : <Refusal title="Mixwell cannot run here" message={LACKS_SIMD} isFinal />;
  render(page, document.getElementById("page") as HTMLElement);
}
