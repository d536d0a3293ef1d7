// The student's typing in the code editor, kept apart from the code that runs so that none of it is lost.

import { signal } from "@preact/signals";
import type { SamplerChoice } from "../../api/index.ts";
import { codeOf } from "./code-of.ts";

/** Both are by the sampler's kind. */
export class CodeDrafts {
  /** Text that has not been accepted. */
  readonly #waiting = signal<Record<string, string | undefined>>({});
  /** The last text that was the student's own, to come back to after opening other code. */
  readonly #own = new Map<string, string>();

  of(sampler: SamplerChoice): string | undefined {
    return codeOf(sampler) === undefined ? undefined : this.#waiting.value[sampler.kind];
  }

  own(kind: string): string | undefined {
    return this.#own.get(kind);
  }

  type(kind: string, text: string): void {
    this.#own.set(kind, text);
    this.#waiting.value = { ...this.#waiting.peek(), [kind]: text };
  }

  /** `sampler` is now running. */
  accept(sampler: SamplerChoice): void {
    const code = codeOf(sampler);
    if (code !== undefined && !this.#own.has(sampler.kind)) this.#own.set(sampler.kind, code);
    if (code === this.#waiting.peek()[sampler.kind]) this.drop(sampler.kind);
  }

  drop(kind: string): void {
    if (this.#waiting.peek()[kind] !== undefined) this.#waiting.value = { ...this.#waiting.peek(), [kind]: undefined };
  }
}
