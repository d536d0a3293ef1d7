// Saving work to a file, and opening a file of work or a sheet.

import { download } from "../../ui/download.ts";
import { SheetError } from "../format/error.ts";
import { MOST_CHARACTERS, readSheet, type Sheet } from "../format/sheet.ts";
import type { Desk } from "./context.ts";
import { readWork, type WorkFile, writeWork } from "./file.ts";
import { addressOf, SHIPPED, visited } from "./place.ts";

/** As in "tuning-hmc-NAME-report.html". */
export function fileName({ sheet, work }: Desk, ending: string): string {
  return [sheet.id, ...(work.name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, 5), ending].join("-");
}

export function saveWork(desk: Desk): void {
  const { id, title, text } = desk.sheet;
  const file = desk.work.toFile({ id, title, text: SHIPPED.has(desk.address) ? undefined : text });
  download(new Blob([writeWork(file)], { type: "application/json" }), fileName(desk, "work.json"));
}

export async function readSheetFile(file: File): Promise<Sheet> {
  try {
    // Anything past the limit is refused, so no more than that need be read.
    return readSheet(await file.slice(0, 4 * MOST_CHARACTERS + 1).text());
  } catch (error) {
    throw error instanceof SheetError
      ? new Error(`${file.name} is not a sheet that can be opened. ${error.message}`)
      : error;
  }
}

/** The address of the sheet that a file belongs to or is, and any work in it. */
export async function openFile(file: File, present?: Desk): Promise<{ address: string; work?: WorkFile }> {
  if (!/\.json$/i.test(file.name)) return { address: await addressOf((await readSheetFile(file)).text) };
  const work = await readWork(file);
  const { id, text, title } = work.sheet;
  // The sheet on the page, or the one last opened, may be a later revision than the file's.
  const known = present?.sheet.id === id ? present.address : text || !SHIPPED.has(id) ? visited.get(id) : id;
  const address = known ?? (text && readSheet(text).id === id && (await addressOf(text)));
  if (!address) throw new Error(`This work is for the sheet “${title || id}”. Open that sheet first.`);
  return { address, work };
}
