import type { ComponentChildren } from "preact";
import { type Entries, Examples } from "./Examples.tsx";

/** What all code has. */
export const CODE_ENTRIES: Entries = [
  ["rand()  rand(n)", "Uniform on (0, 1): one number, or a vector of n."],
  ["randn()  randn(n)", "Standard normal."],
  ["gamma_rng(3, 1)\nnormal_lpdf(y, 0, 1)", "A draw from any distribution, and its log-density."],
  ["v = [1, 2]  zeros(n)\nv[i] = 3  v += 1", "Vectors work element by element, and count from 1."],
  ["sum(v)  dot(v, w)", "Also mean, min, max and length."],
  ["f(u) = u^2", "A function of your own."],
  ["if a < b { } else { }", "Conditions combine with and, or and not."],
  ["for i in 1:n { }\nwhile a < b { }", "Loops, with break and continue."],
];

/** A short reference, folded away under an editor. */
export function Reference({ entries, children }: { entries: Entries; children?: ComponentChildren }) {
  return (
    <details class="reference">
      <summary>What can I write?</summary>
      <Examples entries={entries} />
      <p class="hint">{children} Ctrl+Space lists every name, and Tab takes the first.</p>
    </details>
  );
}
