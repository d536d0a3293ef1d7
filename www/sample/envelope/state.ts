// The state from which the acceptance plot shows Metropolis–Hastings' chances.

import type { Range } from "../../api/index.ts";

/** Rounded to about a pixel. */
export function tidy(value: number, [from, to]: Range): number {
  const unit = 10 ** Math.floor(Math.log10((to - from) / 200));
  return Number((Math.round(value / unit) * unit).toPrecision(15));
}

/** A point that a new target or a zoom has left off the plot gives way to one on it. */
export function stateIn(range: Range, chosen = Number.NaN): number {
  const [from, to] = range;
  return chosen >= from && chosen <= to ? chosen : tidy(from + 0.8 * (to - from), range);
}
