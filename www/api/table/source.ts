// What text and workbooks both become, and the limits on it.

import type { Fix, Line, Reading, TableError } from "./types.ts";

export const LIMITS = {
  bytes: 200_000_000,
  workbookBytes: 30_000_000,
  unpackedBytes: 250_000_000,
  lineCharacters: 2_000_000,
  rows: 200_000,
  columns: 10_000,
  /** Room for 5 million draws of one unknown, with their chain and iteration. */
  cells: 16_000_000,
};

/** The rows from which the layout is worked out. */
export const HEAD_ROWS = 300;

/** Text is trimmed. Only a workbook has cells that are numbers already. */
export type Cell = string | number;

export interface Row {
  line: number;
  cells: Cell[];
}

export interface Source {
  reading: Reading;
  /** The first rows that are not empty. */
  head: Row[];
  /** Visits every row that is not empty. Rows are not kept, since millions would not fit in memory. */
  scan(visit: (row: Row) => void): void;
  comments: Line[];
  /** The cells that a comment would have, were it a header. */
  split(text: string): Cell[];
  /** Whether rows start with a quotation mark, as R's row names do. */
  quoted: boolean;
}

export const isFilled = (cell: Cell | undefined): cell is Cell => cell !== undefined && cell !== "";

/** The number of cells up to the last that is filled. */
export const reach = ({ cells }: Row): number => cells.findLastIndex(isFilled) + 1;

/** The commonest value, and the largest of those that tie. */
export function commonest(values: number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** A file's text inside a message, where backticks would mark code. */
export function quote(cell: Cell): string {
  const text = String(cell).replaceAll("`", "'");
  return `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;
}

export function refusal(message: string, line?: number, fixes: Fix[] = []): TableError {
  return Object.assign(new Error(message), { line, fixes });
}
