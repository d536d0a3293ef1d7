// Bytes to a table: rows, then their layout, then columns of numbers.

import { ensureString } from "ensure-string";
import { isObject } from "../json.ts";
import { type Body, readBody } from "./body.ts";
import { type Conventions, marksShown, readColumn } from "./column.ts";
import { findLayout } from "./layout.ts";
import { distinctNames } from "./names.ts";
import { counted, isFilled, LIMITS, quote, refusal, type Source } from "./source.ts";
import { fromText } from "./text.ts";
import type { Reading, Table, TableOptions } from "./types.ts";

const DRAWS_HEADERS = [".chain", ".draw", "lp__"];
const oneOf = (...choices: string[]): [(value: unknown) => boolean, string] => [
  (value) => choices.includes(value as string),
  choices.map((choice) => JSON.stringify(choice)).join(" or "),
];
const [isKind, KINDS] = oneOf("numbers", "labels", "skip");
const OPTIONS: Record<string, ReturnType<typeof oneOf>> = {
  separator: oneOf(",", ";", "\t", "|", " ", "  "),
  decimal: oneOf(".", ","),
  header: [(value) => Number.isInteger(value) && (value as number) >= 0, "a line number, or 0 for no header"],
  sheet: [(value) => typeof value === "string", "a sheet’s name"],
  dates: oneOf("day-first", "month-first"),
  kinds: [(value) => isObject(value) && Object.values(value).every(isKind), `an object whose values are ${KINDS}`],
};

function check(options: TableOptions): void {
  if (!isObject(options)) throw refusal("The options of `readTable` must be an object.");
  for (const [name, value] of Object.entries(options)) {
    const [allows, expected] = (Object.hasOwn(OPTIONS, name) && OPTIONS[name]) || [];
    if (!allows) throw refusal(`\`${name}\` is not an option. The options are ${Object.keys(OPTIONS).join(", ")}.`);
    if (value !== undefined && !allows(value)) throw refusal(`\`${name}\` must be ${expected}.`);
  }
}

export function checkSize(bytes: number): void {
  if (bytes > LIMITS.bytes) throw refusal(`This file is past the limit of ${LIMITS.bytes / 1e6} MB.`);
}

async function open(input: Uint8Array | ArrayBuffer | string, options: TableOptions): Promise<Source> {
  const bytes = input instanceof ArrayBuffer ? new Uint8Array(input) : input;
  if (typeof bytes !== "string" && !ArrayBuffer.isView(bytes)) {
    throw refusal("`readTable` needs a file’s bytes, as a Uint8Array, or its text.");
  }
  checkSize(bytes.length);
  const isZip = typeof bytes !== "string" && [0x50, 0x4b, 3, 4].every((byte, at) => bytes[at] === byte);
  if (isZip) return (await import("./workbook.ts")).fromWorkbook(new Uint8Array(bytes), options.sheet);
  return fromText(ensureString(bytes), options);
}

function conventionsOf({ columns, showsPoint }: Body, { separator }: Reading, options: TableOptions): Conventions {
  const shown = columns.flatMap((column) => (Array.isArray(column) ? [marksShown(column)] : []));
  const [point, comma] = [showsPoint || shown.some((marks) => marks["."] > 0), shown.some((marks) => marks[","] > 0)];
  return {
    decimal: options.decimal ?? (point === comma ? undefined : point ? "." : ","),
    certain: options.decimal !== undefined,
    // Semicolons are used where the comma is the decimal mark, and the point marks thousands.
    trustsPoints: separator === "," || (separator !== ";" && !comma),
    dates: options.dates,
  };
}

function tabulate(source: Source, options: TableOptions): Table {
  const { reading, head } = source;
  if (head.length === 0) throw refusal("There is no table here: it is empty.");
  if (head.some(({ cells }) => cells.length > LIMITS.columns)) {
    throw refusal(`This table is past the limit of ${counted(LIMITS.columns, "column")}.`);
  }
  const layout = findLayout(source, options.header);
  const { headers } = layout;
  reading.header = layout.headerLine;
  const isDraws = headers.some((header) => DRAWS_HEADERS.includes(header));
  const kinds = new Map(Object.entries(options.kinds ?? {}));
  const body = readBody(source, layout, {
    decimal: options.decimal,
    mostRows: isDraws ? LIMITS.cells : LIMITS.rows,
    needsText: [...kinds.values()].includes("labels"),
  });
  const { lines, skipped, short } = body;
  if (lines.length === 0) throw refusal("There are no rows of data: all that was found is a header or a title.");

  const table: Table = { columns: {}, headers: {}, labels: {}, lines, isDraws, reading, skipped, notes: [] };
  const unnamed = body.columns.map((cells, at) => ({ cells, header: headers[at] ?? "" }));
  const found = unnamed.filter(
    ({ cells, header }) => header || (Array.isArray(cells) ? cells.some(isFilled) : !cells.every(Number.isNaN)),
  );
  const [first] = found;
  if (first?.header === "" && first === unnamed[0] && found[1]?.header && namesRows(first.cells)) {
    found.shift();
    table.notes.push("The first column has no header and only names the rows, so it is left out.");
  }
  const names = distinctNames(found.map(({ header }) => header));
  const stranger = [...kinds.keys()].find((name) => !names.includes(name));
  if (stranger !== undefined) throw refusal(`\`kinds\` names ${quote(stranger)}, which is not a column.`);

  const conventions = conventionsOf(body, reading, options);
  reading.decimal = conventions.decimal;
  found.forEach(({ cells, header }, at) => {
    const name = names[at] as string;
    if (kinds.get(name) === "skip") {
      table.notes.push(`\`${name}\` is left out.`);
      return;
    }
    const column = Array.isArray(cells)
      ? readColumn({ name, cells, lines }, kinds.get(name), conventions)
      : { values: cells, notes: [] };
    table.columns[name] = column.values;
    table.headers[name] = header;
    if (column.labels) table.labels[name] = column.labels;
    table.notes.push(...column.notes);
  });
  if (Object.keys(table.columns).length === 0) throw refusal("There is no table here: no column is left.");
  reading.decimal ??= ".";
  if (short.length > 0) {
    table.notes.push(
      `The last cells are missing from ${counted(short.length, "row")}, first on line ${short[0]}. They are read as empty.`,
    );
  }
  if (!layout.headerLine) table.notes.unshift("There is no header, so the first row is data.");
  return table;
}

function namesRows(cells: Body["columns"][number]): boolean {
  const isName = (cell: string | number) =>
    typeof cell === "number" ? Number.isInteger(cell) : !/^\d+[.,]\d+$/.test(cell);
  const all = Array.from<string | number>(cells);
  return all.every(isName) && new Set(all).size === all.length;
}

export async function read(input: Uint8Array | ArrayBuffer | string, options: TableOptions): Promise<Table> {
  check(options);
  const source = await open(input, options);
  try {
    return tabulate(source, options);
  } catch (error) {
    throw Object.assign(error as Error, { reading: source.reading });
  }
}
