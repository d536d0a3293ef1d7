import type { FormulaVerdict } from "../core/mixwell.js";
import { core } from "./core.ts";
import type { Numbers, Range } from "./numbers.ts";

export type { FormulaVerdict };

export interface Variable {
  range: Range;
  /** It is a vector of this length. In a sampler's inputs, "dim" is one element for each unknown. */
  length?: number | "dim";
  integer?: boolean;
}

export interface FormulaQuestion {
  /** It may have several lines. The last is its value, which may be a vector. */
  answer: string;
  expected: string;
  variables?: Record<string, Range | Variable>;
  /** Further names that both may use, each a formula in the variables, as in `{ n: "length(x)" }`. */
  derived?: Record<string, string>;
  /** The variables on which an additive constant may not depend. */
  upToConstant?: readonly string[];
  /** Further points at which the two must agree. */
  at?: readonly Record<string, number | Numbers>[];
  /** Functions that the answer may not call. */
  forbid?: readonly string[];
}

/** Whether an answer, evaluated exactly as written, is the expected formula. One that cannot be read throws. */
export function checkFormula(question: FormulaQuestion): FormulaVerdict {
  return core().checkFormula(question);
}
