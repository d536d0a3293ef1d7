import type { CoreDraws, DrawsSummary, PairsColumn, Portrait } from "../core/mixwell.js";
import { core } from "./core.ts";
import type { Numbers } from "./numbers.ts";

/** One row for each draw. */
export interface DrawsTable {
  names: readonly string[];
  columns: readonly Numbers[];
  /** Left out, there is one chain. */
  chain?: Numbers;
  /** Left out, each chain's rows are in order. */
  iteration?: Numbers;
}

/** Draws that were made elsewhere, with the same figures and plots as a run's. */
export class Draws {
  #draws: CoreDraws | undefined;

  constructor(table: DrawsTable) {
    this.#draws = new (core().CoreDraws)(table);
  }

  get #core(): CoreDraws {
    if (!this.#draws) throw new Error("These draws have been freed.");
    return this.#draws;
  }

  summary(): DrawsSummary {
    return this.#core.summary();
  }

  portrait(name: string): Portrait {
    return this.#core.portrait(this.#core.coordinate(name));
  }

  pairsColumn(name: string): PairsColumn {
    return this.#core.pairsColumn(this.#core.coordinate(name));
  }

  free(): void {
    this.#draws?.free();
    this.#draws = undefined;
  }
}
