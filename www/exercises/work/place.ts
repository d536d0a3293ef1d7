// The page's addresses: `#SHEET`, `#SHEET/8.1`, `#SHEET/report` and `#SHEET/figure/ID`, and the instructors' tools.

import { isObject } from "../../api/json.ts";
import { pack, unpack } from "../../api/link.ts";
import { PAGES } from "../../page/pages.ts";
import { readSheet, type Sheet } from "../format/sheet.ts";
import { asEntry, type Entry } from "./file.ts";
import { asText, Shelf } from "./shelf.ts";

/** Each is fetched when it is needed. */
export const SHIPPED = new Map([
  ["langevin-gibbs-rejection", () => import("../sheets/langevin-gibbs-rejection.md?raw")],
  ["tuning-hmc", () => import("../sheets/tuning-hmc.md?raw")],
  ["likelihood-and-energy", () => import("../sheets/likelihood-and-energy.md?raw")],
]);

/** A sheet with its address: the id of one that comes with Mixwell, or else its whole text, packed. */
export interface Opened {
  sheet: Sheet;
  address: string;
}

/** The addresses of other sheets that have been opened here, by id. */
export const visited = new Shelf("sheet", asText);

const opened = new Map<string, Promise<Opened>>();

async function textAt(address: string): Promise<string> {
  const shipped = SHIPPED.get(address);
  if (shipped) return (await shipped()).default;
  if (!/^v\d+\./.test(address)) throw new Error("There is no sheet at this address.");
  const { sheet } = await unpack(address);
  if (typeof sheet !== "string")
    throw new Error("This link holds no sheet. It may be for the Sample or the Train page.");
  return sheet;
}

/** A sheet is read once, so that its marks last while the student goes to the report and back. */
export function openSheet(address: string): Promise<Opened> {
  const opening = opened.get(address) ?? textAt(address).then((text) => ({ sheet: readSheet(text), address }));
  opened.set(address, opening);
  opening.catch(() => opened.delete(address));
  return opening;
}

export const addressOf = async (text: string): Promise<string> => (await pack({ sheet: text })).slice(1);

export const hrefOf = (...steps: string[]): string => `#${steps.join("/")}`;

export const fullLink = (page: keyof typeof PAGES, fragment: string): string =>
  new URL(PAGES[page] + fragment, location.href).href;

/** A figure on its own, with the settings and answers that it draws on. */
export async function figureFragment(address: string, id: string, entries: Map<string, Entry>): Promise<string> {
  return hrefOf(address, "figure", id, (await pack({ entries: Object.fromEntries(entries) })).slice(1));
}

export async function entriesAt(packed: string | undefined): Promise<Map<string, Entry>> {
  const { entries } = packed ? await unpack(packed) : { entries: {} };
  return new Map(Object.entries(isObject(entries) ? entries : {}).map(([id, entry]) => [id, asEntry(entry)]));
}
