// The limits on a sheet, which docs/limits.md lists. The whole of a sheet is on the page at once.

import { SheetError } from "./error.ts";

const LIMITS = {
  "blocks and headings in a sheet": 500,
  "figures in a sheet": 60,
  "blocks of code, models and data in a sheet": 60,
  "fields in a sheet": 5000,
  "fields in a block": 100,
  "controls in a figure": 20,
  "figures to use": 10,
  "options in a menu": 30,
  "items in a list": 1000,
};

export function checkLimit(line: number, count: number, what: keyof typeof LIMITS): void {
  if (count > LIMITS[what])
    throw new SheetError(line, `This is past the limit of ${LIMITS[what].toLocaleString("en")} ${what}.`);
}
