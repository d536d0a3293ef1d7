// What the text of one cell means.

import type { Cell } from "./source.ts";
import type { DecimalMark } from "./types.ts";

const EMPTY = /^(|NA|<NA>|[nN]\/[aA]|[+-]?(NaN|nan|NAN)|NULL|null|#(N\/A|NV|DIV\/0!|VALUE!|REF!|NUM!|NAME\?|NULL!))$/;
const GAP = /^([-–—.?*]+|n\.?[ad]\.?|none|nil|null|missing|\\N)$/i;
const INFINITE = /^[+-]?(inf|infinity|∞)$/i;
/** Longer text is not a number, which also bounds the time that the patterns take. */
const LONGEST_NUMBER = 400;

/** Empty in any column. */
export const isEmpty = (cell: Cell): boolean => typeof cell === "string" && EMPTY.test(cell);
/** Empty among numbers, though among words it could be one. */
export const isGap = (cell: Cell): boolean => typeof cell === "string" && (EMPTY.test(cell) || GAP.test(cell));

function pattern(mark: string, thousands: string): RegExp {
  const grouped = `[1-9]\\d{0,2}(?:[${thousands} '’]\\d{3})+|[1-9]\\d?(?:[${thousands}]\\d{2})+[${thousands}]\\d{3}`;
  return new RegExp(`^[+-]?(?:(?:\\d+|${grouped})(?:[${mark}]\\d+)?|[${mark}]\\d+|\\d+\\.)(?:[ed][+-]?\\d+)?$`, "i");
}

const SIMPLE = { ".": /^-?\d+(\.\d+)?$/, ",": /^-?\d+(,\d+)?$/ };
const NUMBER = { ".": pattern(".", ","), ",": pattern(",", ".") };

/** The ordinary spelling of typographic signs, spaces and powers of ten, and of a spreadsheet's ways to force text. */
function plain(text: string): string {
  return text
    .replace(/[⁻⁰¹²³⁴-⁹]+$/, "^$&")
    .normalize("NFKC")
    .replace(/[−–‐‒]/g, "-")
    .replace(/^'|^="(.*)"$/, "$1")
    .replace(/ ?[×x*·] ?10\^/, "e")
    .replace(/^([+-]) /, "$1")
    .replace(/^\((\d[\d.,]*)\)$|^(\d[\d.,]*)-$/, "-$1$2");
}

export function toNumber(cell: Cell, decimal: DecimalMark): number | undefined {
  if (typeof cell === "number") return cell;
  if (cell.length > LONGEST_NUMBER) return undefined;
  if (SIMPLE[decimal].test(cell)) return Number(cell.replace(",", "."));
  const text = plain(cell);
  if (!NUMBER[decimal].test(text)) {
    return INFINITE.test(text) ? (text[0] === "-" ? -1 : 1) * Number.POSITIVE_INFINITY : undefined;
  }
  const digits = decimal === "." ? text.replace(/[, '’]/g, "") : text.replace(/[. '’]/g, "").replace(",", ".");
  return Number(digits.replace(/d/i, "e"));
}

export const isNumber = (cell: Cell): boolean => (toNumber(cell, ".") ?? toNumber(cell, ",")) !== undefined;

const WITH_UNIT =
  /^([+−-]?)(\p{Sc}?) ?([+−-]?[.,]?\d(?:[\d.,'’\s]*\d)?(?:e[+-]?\d+)?)\s?([\p{L}\p{Sc}%‰°][\p{L}°/²³]{0,9})?$/iu;

/** "2.5 kg" and "$3" as a number and its unit. */
export function splitUnit(cell: Cell): { amount: Cell; unit: string } {
  const parts =
    typeof cell === "string" && cell.length < 60 && !/^\d+(st|nd|rd|th)$/.test(cell) && WITH_UNIT.exec(cell);
  if (!parts) return { amount: cell, unit: "" };
  const [, sign = "", before = "", amount = "", after = ""] = parts;
  return isNumber(sign + amount) ? { amount: sign + amount, unit: before + after } : { amount: cell, unit: "" };
}

/** A number, or what was surely meant as one: "2.5 kg", "<0.1", "1..5", "1.O5", "3 ± 1". */
export function isNumberLike(cell: Cell): boolean {
  if (isNumber(splitUnit(cell).amount)) return true;
  const text = String(cell);
  return text.length < 60 && /^[<>≤≥~≈=]? ?[+−-]?[.,]?\d[\d.,;±*?Oo\s]*$|^[+−-]?\d+[.,]\d+\s/.test(text);
}
