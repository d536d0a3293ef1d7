// The body of a table, column by column.

import { type Layout, scanBody } from "./layout.ts";
import { type Cell, counted, LIMITS, type Row, refusal, type Source } from "./source.ts";
import type { DecimalMark, Line } from "./types.ts";

const PLAIN = /^-?\d+(\.\d+)?([eE][+-]?\d+)?$/;
/** As in 1.234, where the point may mark thousands. */
const UNCLEAR = /^-?[1-9]\d{0,2}\.\d{3}$/;
const MOST_SKIPPED = 100;

export interface Body {
  /** Numbers where every cell plainly is one or is empty, and otherwise the cells as written. */
  columns: (Float64Array | Cell[])[];
  lines: Uint32Array;
  /** Whether those numbers show that the decimal mark is a point. */
  showsPoint: boolean;
  skipped: Line[];
  /** The lines that end before the last column. */
  short: number[];
}

function doubled(values: Float64Array): Float64Array {
  const larger = new Float64Array(2 * values.length);
  larger.set(values);
  return larger;
}

/** Most columns are done in one pass, with no text kept. A second pass fetches the text of the others. */
export function readBody(
  source: Source,
  layout: Layout,
  { decimal, mostRows, needsText }: { decimal?: DecimalMark; mostRows: number; needsText: boolean },
): Body {
  const width = layout.headers.length;
  const columns = layout.headers.map(() => ({
    values: new Float64Array(64) as Float64Array,
    isWritten: needsText,
    clear: false,
    unclear: false,
  }));
  let [lines, rows] = [new Float64Array(64) as Float64Array, 0];
  const [skipped, short]: [Line[], number[]] = [[], []];
  const skip = ({ line, cells }: Row) => {
    if (skipped.length < MOST_SKIPPED) skipped.push({ line, text: cells.join(" ").trim() });
  };
  const add = ({ line, cells }: Row) => {
    if (rows >= mostRows) throw refusal(`This table is past the limit of ${counted(mostRows, "row")}.`, line);
    if ((rows + 1) * width > LIMITS.cells)
      throw refusal(`This table is past the limit of ${counted(LIMITS.cells, "cell")}.`, line);
    if (rows === lines.length) {
      lines = doubled(lines);
      for (const column of columns) if (!column.isWritten) column.values = doubled(column.values);
    }
    if (cells.length < width && layout.headers[cells.length]) short.push(line);
    columns.forEach((column, at) => {
      const cell = cells[at] ?? "";
      if (column.isWritten) return;
      if (typeof cell === "number") column.values[rows] = cell;
      else if (cell === "" || cell === "NA") column.values[rows] = Number.NaN;
      else if (PLAIN.test(cell)) {
        column.values[rows] = Number(cell);
        if (!column.clear && cell.includes(".")) column[UNCLEAR.test(cell) ? "unclear" : "clear"] = true;
      } else column.isWritten = true;
    });
    lines[rows++] = line;
  };
  scanBody(source, layout, add, skip);

  const written = columns.map(({ isWritten, clear, unclear }): Cell[] | undefined =>
    isWritten || (clear ? decimal === "," : unclear) ? [] : undefined,
  );
  const keepText = ({ cells }: Row) => written.forEach((column, at) => void column?.push(cells[at] ?? ""));
  if (written.some(Boolean)) scanBody(source, layout, keepText, () => {});
  return {
    columns: columns.map(({ values }, at) => written[at] ?? values.slice(0, rows)),
    lines: Uint32Array.from(lines.subarray(0, rows)),
    showsPoint: columns.some(({ clear }, at) => clear && !written[at]),
    skipped: [...source.comments.filter(({ line }) => line !== layout.headerLine), ...skipped]
      .sort((a, b) => a.line - b.line)
      .slice(0, MOST_SKIPPED),
    short,
  };
}
