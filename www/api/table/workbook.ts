// A sheet of an xlsx workbook as rows.

import { strFromU8, unzipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { isNumber } from "./cells.ts";
import { type Cell, counted, HEAD_ROWS, isFilled, LIMITS, quote, type Row, refusal, type Source } from "./source.ts";

const DAMAGED = "This file is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV.";
/** As in Excel. */
const LAST_ROW = 2 ** 20;
const TAG = /<(?:\w+:)?(row|c)(\s[^<>]*)>/g;
const ADDRESS = /\sr\s*=\s*["']([A-Z]*)([^"']*)/;

function partsOf(bytes: Uint8Array): Uint8Array[] {
  let size = 0;
  // Nothing is unpacked past the size that it declares, here or by the reader.
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    const isRead = /\.(xml|rels)$/.test(name);
    if (isRead) size += originalSize;
    return isRead && size <= LIMITS.unpackedBytes;
  };
  let parts: Uint8Array[];
  try {
    parts = Object.values(unzipSync(bytes, { filter }));
  } catch {
    throw refusal(DAMAGED);
  }
  if (size <= LIMITS.unpackedBytes) return parts;
  throw refusal(
    `This workbook unpacks to more than the limit of ${LIMITS.unpackedBytes / 1e6} MB. Save the sheet as CSV.`,
  );
}

/** The reader fills in every cell above and to the left of the last, so one stray cell can stand for billions. */
function cellsSpanned(xml: string): number {
  let [rows, columns, present] = [0, 0, 0];
  for (const [, tag, attributes = ""] of xml.matchAll(TAG)) {
    const [, letters = "", digits = 0] = ADDRESS.exec(attributes) ?? [];
    const row = Number(digits);
    if (!(row <= LAST_ROW)) throw refusal(DAMAGED);
    if (tag === "row") present = row;
    else if (!attributes.endsWith("/")) {
      rows = Math.max(rows, row, present);
      columns = Math.max(
        columns,
        [...letters].reduce((column, letter) => 26 * column + letter.charCodeAt(0) - 64, 0),
      );
    }
  }
  return rows * columns;
}

function toCell(value: unknown): Cell {
  if (typeof value === "number") return value;
  // A workbook's dates are fractions of days, which miss whole seconds by a hair.
  if (value instanceof Date)
    return new Date(Math.round(+value / 1000) * 1000).toJSON()?.replace(/(T00:00:00)?\.000Z/, "") ?? "";
  return String(value ?? "").trim();
}

export async function fromWorkbook(bytes: Uint8Array, wanted: string | undefined): Promise<Source> {
  if (bytes.length > LIMITS.workbookBytes) {
    throw refusal(`This workbook is past the limit of ${LIMITS.workbookBytes / 1e6} MB. Save the sheet as CSV.`);
  }
  if (partsOf(bytes).reduce((cells, part) => cells + cellsSpanned(strFromU8(part)), 0) > LIMITS.cells) {
    const advice = "Look for a stray cell far below or beside the table, or save the sheet as CSV.";
    throw refusal(`This workbook is past the limit of ${counted(LIMITS.cells, "cell")}. ${advice}`);
  }
  const workbook = await readWorkbook(bytes.slice().buffer).catch(() => {
    throw refusal(DAMAGED);
  });
  // A sheet whose part of the file is missing has no data.
  if (workbook.some(({ data }) => !data)) throw refusal(DAMAGED);
  const sheets = workbook.map(({ sheet }) => sheet);
  // A cover sheet or a page of notes often comes first.
  const hasData = ({ data }: (typeof workbook)[number]) =>
    data.slice(0, HEAD_ROWS).filter((cells) => cells.some((cell) => isNumber(toCell(cell)))).length > 1;
  const chosen =
    wanted === undefined
      ? (workbook.find(hasData) ?? workbook.find(({ data }) => data.length > 0) ?? workbook[0])
      : workbook[sheets.indexOf(wanted)];
  if (!chosen) {
    throw refusal(
      `This workbook has no sheet ${quote(wanted ?? "")}. It has ${sheets.map(quote).join(", ") || "none"}.`,
    );
  }
  const rows = chosen.data
    .map((cells, at): Row => ({ line: at + 1, cells: cells.map(toCell) }))
    .filter(({ cells }) => cells.some(isFilled));
  return {
    reading: { sheet: chosen.sheet, sheets },
    head: rows.slice(0, HEAD_ROWS),
    scan: (visit) => rows.forEach((row) => void visit(row)),
    comments: [],
    quoted: false,
    split: (text) => [text],
  };
}
