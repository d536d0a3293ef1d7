// What reading a table takes, and what it gives.

import type { InputError } from "../experiment.ts";

/** One space stands for any run of spaces and tabs, and two for a run of at least two. */
export type Separator = "," | ";" | "\t" | "|" | " " | "  ";
export type DecimalMark = "." | ",";
/** With "numbers", a cell that is not one is empty. */
export type ColumnKind = "numbers" | "labels" | "skip";

/** Whatever is left out is worked out from the file. */
export interface TableOptions {
  separator?: Separator;
  decimal?: DecimalMark;
  /** The header's line, counted from 1, or 0 if there is none. */
  header?: number;
  /** The name of a workbook's sheet. */
  sheet?: string;
  dates?: "day-first" | "month-first";
  /** By the column's name. */
  kinds?: Record<string, ColumnKind>;
}

/** How a file was read, as far as the reading got. */
export interface Reading extends Pick<TableOptions, "separator" | "decimal" | "header" | "sheet"> {
  /** All the sheets of a workbook. */
  sheets?: string[];
}

export interface Line {
  line: number;
  text: string;
}

export interface Table {
  /** Equally long, in the file's order, and named as a formula can name them. An empty cell is NaN. */
  columns: Record<string, Float64Array>;
  /** Each column's header as the file has it, or "". */
  headers: Record<string, string>;
  /** For each column of words, those that 1, 2, … stand for. */
  labels: Record<string, string[]>;
  /** The line of the file, or row of the sheet, that each row came from. */
  lines: Uint32Array;
  /** Whether the header is that of a sampler's draws. */
  isDraws: boolean;
  reading: Reading;
  /** The first of the titles, comments and other lines that were not data. */
  skipped: Line[];
  /** What was done that the numbers do not show. */
  notes: string[];
}

/** Options that would get past an error, to be laid over those that met it. */
export interface Fix {
  label: string;
  options: TableOptions;
}

export interface TableError extends InputError {
  reading?: Reading;
  fixes?: Fix[];
}
