// Dates and times of day, as numbers.

import type { Cell } from "./source.ts";
import type { TableOptions } from "./types.ts";

export type DateOrder = NonNullable<TableOptions["dates"]>;

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const TIME = /(?:^|[T ,]+)(\d{1,2}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)? ?(?:Z|UTC|([+-])(\d\d):?(\d\d))?$/i;
const DAY_MILLISECONDS = 86_400_000;

function yearMonthDay(text: string, order: DateOrder): number[] | undefined {
  const [, a = "", b = "", c = ""] = /^(\w+)[-/. ]+(\w+)[-/., ]+(\d+)$/.exec(text) ?? [];
  const named = (word: string) => MONTHS.indexOf(word.slice(0, 3).toLowerCase()) + 1;
  if (/^\d{4}$/.test(a)) return [Number(a), named(b) || Number(b), Number(c)];
  // With points and a short year it is as likely to be a mistyped number.
  if (c.length !== 4 && (c.length !== 2 || text.includes("."))) return undefined;
  const year = Number(c) + (c.length === 4 ? 0 : Number(c) < 69 ? 2000 : 1900);
  const dayFirst = named(b) > 0 || (!named(a) && (order === "day-first" || text.includes(".")));
  const [day, month] = dayFirst ? [a, b] : [b, a];
  return [year, named(month) || Number(month), Number.parseInt(day, 10)];
}

/** Days since 1970. A time with no date is on the first of those days. */
export function toDays(cell: Cell, order: DateOrder): number | undefined {
  if (typeof cell === "number" || cell.length > 40) return undefined;
  const [time = "", hour = 0, minute = 0, second = 0, half, sign, zoneHours = 0, zoneMinutes = 0] =
    TIME.exec(cell) ?? [];
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const zone = (sign === "-" ? -1 : 1) * (60 * Number(zoneHours) + Number(zoneMinutes));
  const share = (3600 * hours + 60 * (Number(minute) - zone) + Number(second)) / 86_400;
  if (time && time === cell) return share;
  const [year = Number.NaN, month = 0, day = 0] = yearMonthDay(cell.slice(0, cell.length - time.length), order) ?? [];
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? +date / DAY_MILLISECONDS + share : undefined;
}

export const isDate = (cell: Cell): boolean => (toDays(cell, "day-first") ?? toDays(cell, "month-first")) !== undefined;
