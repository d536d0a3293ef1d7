// The work file. docs/instructors.md defines the format, and released files must open for ever.

import { isObject, readJson, textOf } from "../../api/json.ts";
import { unpack } from "../../api/link.ts";
import { newerFormat } from "../../api/version.ts";
import type { Answer } from "../format/part.ts";
import type { Settings } from "../format/values.ts";

const FORMAT = "mixwell-work";
const VERSION = 1;
const [MOST_ENTRIES, MOST_PINS, MOST_CELLS] = [2000, 500, 5000];
const MOST_PICTURE_BYTES = 16_000_000;

/** What a student has done with one block of a sheet. It never holds a mark. */
export interface Entry {
  /** For a model or data block, the student's own text. */
  answer?: Answer;
  /** The engine on which an experiment's `answer` was checked. */
  engine?: number;
  /** Where a figure's controls stand now. An experiment's `answer` is where they stood when it was checked. */
  settings?: Settings;
  /** How many have been opened. */
  hints?: number;
  /** The explanation has been asked for. */
  explained?: boolean;
  /** That was before the answer was right or, for writing, before its last change. */
  peeked?: boolean;
}

export const PIN_PAGES = ["Sample", "Train", "Exercises"] as const;

/** A figure as it stood when it was pinned to the report. */
export interface Pin {
  figure: string;
  /** Its settings and how far it had run, in words. */
  note: string;
  seed?: number;
  /** The link that replays it. Only a fragment is kept, so that a file cannot send a marker elsewhere. */
  page: (typeof PIN_PAGES)[number];
  fragment: string;
  /** Packed as a link is. As plain SVG, a sheet's pictures would fill a browser's storage. */
  pictures: string;
  /** Rows of cells. */
  tables: string[][][];
}

export interface WorkFile {
  /** A sheet that does not come with Mixwell brings its `text`. */
  sheet: { id: string; title: string; text?: string };
  name: string;
  entries: Map<string, Entry>;
  pins: Map<string, Pin>;
}

const isText = (value: unknown): value is string => typeof value === "string";
const text = (value: unknown) => (isText(value) ? value : "");
const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function asSettings(value: unknown): Settings | undefined {
  const fits = (one: unknown) => isText(one) || (Array.isArray(one) ? one : [one]).every(Number.isFinite);
  return isObject(value)
    ? (Object.fromEntries(Object.entries(value).filter(([, one]) => fits(one))) as Settings)
    : undefined;
}

/** Like `asPin`, it takes whatever is well formed: one damaged field must not cost the rest. */
export function asEntry(value: unknown): Entry {
  const { answer, engine, settings, hints, explained, peeked } = isObject(value) ? value : {};
  return {
    answer: isText(answer) ? answer : Array.isArray(answer) ? answer.filter(isText) : asSettings(answer),
    engine: Number.isInteger(engine) ? Number(engine) : undefined,
    settings: asSettings(settings),
    hints: Number.isInteger(hints) && Number(hints) > 0 ? Number(hints) : undefined,
    explained: explained === true || undefined,
    peeked: peeked === true || undefined,
  };
}

export function asPin(value: unknown): Pin | undefined {
  if (!isObject(value)) return undefined;
  const tables = list(value.tables).map((rows) => list(rows).map((cells) => list(cells).map(text)));
  return {
    figure: text(value.figure),
    note: text(value.note),
    seed: typeof value.seed === "number" ? value.seed : undefined,
    page: PIN_PAGES.find((page) => page === value.page) ?? "Exercises",
    fragment: text(value.fragment).startsWith("#") ? text(value.fragment) : "#",
    pictures: text(value.pictures),
    tables:
      tables.length + tables.flat().length + tables.flat(2).length <= MOST_CELLS
        ? tables
        : [[["These tables are too large to show."]]],
  };
}

export async function picturesOf({ pictures }: Pin): Promise<{ title: string; svg: string }[]> {
  const found = list((await unpack(pictures, MOST_PICTURE_BYTES)).pictures).filter(isObject);
  return found.map(({ title, svg }) => ({ title: text(title), svg: text(svg) }));
}

export function writeWork({ sheet, name, entries, pins }: WorkFile): string {
  const [parts, figures] = [Object.fromEntries(entries), Object.fromEntries(pins)];
  return `${JSON.stringify({ format: FORMAT, version: VERSION, sheet, name, entries: parts, pins: figures }, null, 1)}\n`;
}

export async function readWork(file: Blob): Promise<WorkFile> {
  const { format, version, sheet, name, entries, pins } = readJson(await textOf(file), "file") ?? {};
  const newer = format === FORMAT && newerFormat("file", version, VERSION);
  if (newer) throw new Error(newer);
  if (format !== FORMAT || version !== VERSION || !isObject(sheet) || !isText(sheet.id) || !isObject(entries))
    throw new Error("This is not a Mixwell work file, or it is damaged or cut short.");
  const pinned = Object.entries(isObject(pins) ? pins : {}).flatMap(([id, value]) => {
    const pin = asPin(value);
    return pin ? [[id, pin] as const] : [];
  });
  if (Object.keys(entries).length > MOST_ENTRIES || pinned.length > MOST_PINS)
    throw new Error(
      `This file is past the limit of ${MOST_ENTRIES.toLocaleString("en")} answers and ${MOST_PINS} pins.`,
    );
  return {
    sheet: { id: sheet.id, title: text(sheet.title), text: text(sheet.text) || undefined },
    name: text(name),
    entries: new Map(Object.entries(entries).map(([id, entry]) => [id, asEntry(entry)])),
    pins: new Map(pinned),
  };
}
