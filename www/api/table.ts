// Tables of data: reading one, and dropping its incomplete rows.

import type { Table, TableOptions } from "./table/types.ts";

/** Reads CSV, TSV, spaced text or xlsx. It needs no `init`, and its code is fetched on first use. */
export async function readTable(bytes: Uint8Array | ArrayBuffer | string, options: TableOptions = {}): Promise<Table> {
  return (await import("./table/read.ts")).read(bytes, options);
}

/** The rows, counted from 0, in which any of the named columns is empty or infinite. */
export function incompleteRows(columns: Record<string, ArrayLike<number>>, names: readonly string[]): number[] {
  const rows = new Set<number>();
  for (const column of names.map((name) => columns[name] ?? [])) {
    for (let row = 0; row < column.length; row++) if (!Number.isFinite(column[row])) rows.add(row);
  }
  return [...rows].sort((a, b) => a - b);
}

/** The columns without those rows. One whose length differs from the named ones' is not of their table, and stays whole. */
export function dropIncompleteRows(
  columns: Record<string, ArrayLike<number>>,
  names: readonly string[],
): Record<string, Float64Array> {
  const without = (column: ArrayLike<number>) => {
    const peers = names.filter((name) => columns[name]?.length === column.length);
    if (!dropped.has(column.length)) dropped.set(column.length, new Set(incompleteRows(columns, peers)));
    const rows = dropped.get(column.length);
    return Float64Array.from(column).filter((_, row) => !rows?.has(row));
  };
  const dropped = new Map<number, Set<number>>();
  return Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, without(column)]));
}
