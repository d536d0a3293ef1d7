import { count } from "../../ui/format.ts";
import { readNumber } from "../../ui/read-number.ts";

/** Reads a typed number of iterations or evaluations. */
export function costReader(most: number): (text: string) => number {
  return (text) => {
    const cost = readNumber(text, true);
    if (Number.isInteger(cost) && cost >= 1 && cost <= most) return cost;
    throw new Error(`This must be a whole number from 1 to ${count(most)}.`);
  };
}
