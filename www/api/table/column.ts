// A column's cells to numbers: as they are written, or as dates, truth values or labels.

import { isEmpty, isGap, isNumberLike, splitUnit, toNumber } from "./cells.ts";
import { type DateOrder, isDate, toDays } from "./dates.ts";
import { type Cell, counted, quote, refusal } from "./source.ts";
import type { ColumnKind, DecimalMark, Fix, TableOptions } from "./types.ts";

interface Written {
  name: string;
  cells: Cell[];
  lines: Uint32Array;
}

interface Column {
  values: Float64Array;
  labels?: string[];
  notes: string[];
}

/** The file's decimal mark, or none where it is in doubt. */
export interface Conventions extends Pick<TableOptions, "decimal" | "dates"> {
  /** Whether the user chose it. A column may overrule a guess. */
  certain: boolean;
  /** Whether 1.234 can be taken as it stands when nothing shows the mark. */
  trustsPoints: boolean;
}

const TRUTH = /^(true|false)$/i;

function refuse({ name, cells, lines }: Written, row: number, problem: string, fixes: Fix[]): Error {
  return refusal(`Line ${lines[row]}, column \`${name}\`: ${quote(cells[row] ?? "")} ${problem}`, lines[row], fixes);
}

function otherKinds({ name }: Written): Fix[] {
  const fix = (label: string, kind: ColumnKind) => ({ label, options: { kinds: { [name]: kind } } });
  return [
    fix("Read such cells as empty", "numbers"),
    fix("Read the column as labels", "labels"),
    fix("Leave the column out", "skip"),
  ];
}

/** For each decimal mark, how many cells are numbers with that mark alone. */
export function marksShown(cells: Cell[]): Record<DecimalMark, number> {
  const shown = { ".": 0, ",": 0 };
  for (const cell of cells) {
    if (typeof cell === "number" || !/[.,]/.test(cell)) continue;
    const { amount } = splitUnit(cell);
    const [point, comma] = [toNumber(amount, ".") !== undefined, toNumber(amount, ",") !== undefined];
    if (point !== comma) shown[point ? "." : ","] += 1;
    if (shown["."] + shown[","] >= 1000) break;
  }
  return shown;
}

function asNumbers(column: Written, conventions: Conventions, lenient: boolean): Column {
  const { name, cells } = column;
  const shown = marksShown(cells);
  const own = shown["."] + shown[","] === 0 ? undefined : shown[","] > shown["."] ? "," : ".";
  const decimal = conventions.certain ? conventions.decimal : (own ?? conventions.decimal);
  const { unit } = splitUnit(cells.find((cell) => !isGap(cell)) ?? "");
  const hasUnit = unit !== "" && cells.every((cell) => isGap(cell) || splitUnit(cell).unit === unit);
  const notes = hasUnit ? [`\`${name}\` is read without its unit, ${quote(unit)}.`] : [];
  let [unread, grouped] = [0, false];
  const values = Float64Array.from(cells, (cell, row) => {
    const amount = hasUnit ? splitUnit(cell).amount : cell;
    const value = toNumber(amount, decimal ?? ".");
    if (value === undefined) {
      if (isGap(cell)) return Number.NaN;
      unread += 1;
      if (lenient) return Number.NaN;
      const other = toNumber(amount, decimal === "," ? "." : ",") !== undefined;
      const problem = other
        ? `is not a number with a decimal ${decimal === "," ? "comma" : "point"}`
        : "is not a plain number";
      throw refuse(column, row, `${problem}. Correct it, or choose how the column is read.`, otherKinds(column));
    }
    const hasComma = typeof amount === "string" && amount.includes(",");
    const hasPoint = typeof amount === "string" && amount.includes(".");
    if (!decimal && (hasComma || (hasPoint && !conventions.trustsPoints))) {
      const reading = (mark: DecimalMark) => toNumber(amount, mark);
      const fix = (mark: DecimalMark) => ({ label: `It is ${reading(mark)}`, options: { decimal: mark } });
      throw refuse(column, row, `could be ${reading(",")} or ${reading(".")}. Choose the decimal mark.`, [
        fix(","),
        fix("."),
      ]);
    }
    if (!grouped && (decimal === "," ? hasPoint : hasComma)) {
      grouped = true;
      notes.push(`In \`${name}\`, ${quote(cell)} is read as ${value}.`);
    }
    return value;
  });
  if (unread > 0) notes.push(`\`${name}\` has ${counted(unread, "cell")} with no plain number, read as empty.`);
  return { values, notes };
}

function asDays(column: Written, chosen: DateOrder | undefined): Column {
  const { name, cells } = column;
  const orders: DateOrder[] = chosen ? [chosen] : ["day-first", "month-first"];
  const readings = orders.map((order) => Float64Array.from(cells, (cell) => toDays(cell, order) ?? Number.NaN));
  const misfit = (days: Float64Array) => days.findIndex((day, row) => Number.isNaN(day) && !isGap(cells[row] ?? ""));
  const [days, rival] = readings.filter((days) => misfit(days) < 0);
  if (!days) {
    const problem = "is not a date like the others. Correct it, or choose how the column is read.";
    throw refuse(column, Math.max(...readings.map(misfit)), problem, otherKinds(column).slice(1));
  }
  const unclear = rival?.findIndex((day, row) => !Object.is(day, days[row])) ?? -1;
  if (unclear >= 0) {
    throw refuse(
      column,
      unclear,
      "could have the day or the month first. Choose which, or write dates as 2024-01-31.",
      [
        { label: "The day is first", options: { dates: "day-first" } },
        { label: "The month is first", options: { dates: "month-first" } },
      ],
    );
  }
  if (cells.every((cell) => isGap(cell) || /^\d+:/.test(String(cell)))) {
    const values = days.map((share) => Math.round(share * 864e5) / 36e5);
    return { values, notes: [`\`${name}\` holds times, read as hours: 1:30 is 1.5.`] };
  }
  const earliest = days.filter(Number.isFinite).reduce((a, b) => Math.min(a, b));
  const note = `\`${name}\` holds dates, read as days since ${quote(cells[days.indexOf(earliest)] ?? "")}.`;
  return { values: days.map((day) => day - earliest), notes: [note] };
}

/** "North", "NORTH" and "north." are one word. In a short code, such as "Aa", case may be the point. */
function folded(label: string): string {
  return label.length > 2 || /^no$/i.test(label) ? label.normalize("NFKC").toLowerCase().replace(/\.$/, "") : label;
}

function asLabels({ name, cells }: Written, exactly: boolean): Column {
  const [codes, labels, notes] = [new Map<string, number>(), [] as string[], [] as string[]];
  const values = Float64Array.from(cells, (cell) => {
    if (isEmpty(cell)) return Number.NaN;
    const label = String(cell).normalize().replace(/\s+/g, " ");
    const key = exactly ? label : folded(label);
    if (!codes.has(key)) codes.set(key, labels.push(label));
    const code = codes.get(key) as number;
    const first = labels[code - 1] as string;
    if (label !== first)
      notes[0] ??= `In \`${name}\`, spellings such as ${quote(first)} and ${quote(label)} are one label.`;
    return code;
  });
  return { values, labels, notes };
}

export function readColumn(column: Written, kind: ColumnKind | undefined, conventions: Conventions): Column {
  if (kind === "labels") return asLabels(column, true);
  if (kind === "numbers") return asNumbers(column, conventions, true);
  // Distinct cells are counted, so that many of "<LOD" do not make labels of the measurements among them.
  const distinct = new Set<Cell>();
  for (const cell of column.cells) if (!isGap(cell) && distinct.add(cell).size >= 2000) break;
  const kinds = [...distinct];
  if (kinds.length > 0 && kinds.every((cell) => TRUTH.test(String(cell)))) {
    const values = Float64Array.from(column.cells, (cell) =>
      isGap(cell) ? Number.NaN : Number(/^t/i.test(`${cell}`)),
    );
    return { values, notes: [`In \`${column.name}\`, true is 1 and false is 0.`] };
  }
  if (2 * kinds.filter(isDate).length > kinds.length) return asDays(column, conventions.dates);
  const numbers = kinds.filter(isNumberLike);
  const isMeasured = 10 * numbers.filter((cell) => /\d[.,]\d/.test(String(cell))).length > kinds.length;
  return isMeasured || 2 * numbers.length >= kinds.length
    ? asNumbers(column, conventions, false)
    : asLabels(column, false);
}
