// The changes that the student has asked for, which reach the worker one at a time.

import { signal } from "@preact/signals";
import type { Experiment } from "../api/index.ts";
import type { View } from "./view.ts";

/** Where a change came from, and so where its error is shown. */
export type Source = "link" | "text" | "code" | "sliders" | "sampler" | "run" | "plot";

export interface Change {
  source: Source;
  /** Successive changes with the same key replace one another, in the queue and in the history. */
  key: string;
  patch: Partial<Experiment>;
  /** Applied once the change is accepted. */
  view?: Partial<View>;
}

export class Changes {
  /** The first is under way. */
  readonly waiting = signal<Change[]>([]);
  readonly #apply: (change: Change) => Promise<void>;
  #closed = false;

  /** `apply` is given the first change again and again, until it calls `finish`. */
  constructor(apply: (change: Change) => Promise<void>) {
    this.#apply = apply;
  }

  add(change: Change): void {
    if (this.#closed) return;
    const [underWay, ...later] = this.waiting.peek();
    if (later.at(-1)?.key === change.key) later.pop();
    this.waiting.value = underWay ? [underWay, ...later, change] : [change];
    if (!underWay) void this.#applyAll();
  }

  /** Ends the change that is under way. The one given `instead` is made next. */
  finish(...instead: Change[]): void {
    this.waiting.value = [...instead, ...this.waiting.peek().slice(1)];
  }

  /** Whether the next change replaces the one under way. */
  readonly isSuperseded = (): boolean => {
    const [underWay, next] = this.waiting.peek();
    return next !== undefined && next.key === underWay?.key;
  };

  close(): void {
    this.#closed = true;
    this.waiting.value = [];
  }

  async #applyAll(): Promise<void> {
    for (let change = this.waiting.peek()[0]; change; change = this.waiting.peek()[0]) await this.#apply(change);
  }
}
