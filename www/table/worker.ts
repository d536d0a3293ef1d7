// Reads one table, so that a large one does not freeze the page.

import { checkSize, read } from "../api/table/read.ts";
import type { Table, TableError, TableOptions } from "../api/table/types.ts";

export interface Request {
  file: Blob;
  options: TableOptions;
}

export interface Outcome {
  table?: Table;
  /** A cloned Error loses its extra fields, so it travels as plain data. */
  failure?: Pick<TableError, "message" | "reading" | "fixes">;
}

self.onmessage = async ({ data: { file, options } }: MessageEvent<Request>) => {
  try {
    checkSize(file.size);
    const table = await read(await file.arrayBuffer(), options);
    const transfer = [table.lines, ...Object.values(table.columns)].map(({ buffer }) => buffer);
    self.postMessage({ table } satisfies Outcome, { transfer });
  } catch (error) {
    const { message, reading, fixes } = error as TableError;
    self.postMessage({ failure: { message, reading, fixes } } satisfies Outcome);
  }
};
