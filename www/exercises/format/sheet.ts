// A sheet: one Markdown file. docs/instructors.md defines the format, and released sheets must open for ever.

import { newerFormat } from "../../api/version.ts";
import { Fields, type Piece, readPieces } from "./blocks.ts";
import { SheetError } from "./error.ts";
import { type Figure, readFigure } from "./figure.ts";
import { checkLimit } from "./limits.ts";
import { PART_KINDS, type Part, readPart } from "./part.ts";

const VERSION = 1;
export const MOST_CHARACTERS = 1_000_000;
const KINDS = [...PART_KINDS, "figure", "model", "data"];
const ID = /^[a-z][a-z0-9-]{0,59}$/;
const ID_RULE = "lower-case letters, digits and hyphens, starting with a letter";

/** A model or a table that figures run on. A student may put their own in its place. */
export interface Material {
  kind: "model" | "data";
  id: string;
  title: string;
  text: string;
}

export type Item =
  | { is: "prose"; text: string }
  | { is: "part"; part: Part }
  | { is: "figure"; figure: Figure }
  | { is: "material"; material: Material }
  | { is: "problem"; problem: SheetError };

export interface Exercise {
  number: string;
  title: string;
  items: Item[];
  parts: Part[];
}

export interface Sheet {
  /** Saved work belongs to this, so a revised sheet keeps it. */
  id: string;
  title: string;
  summary: string;
  text: string;
  opening: Item[];
  exercises: Exercise[];
  parts: Map<string, Part>;
  /** Experiments' figures are here too, under the part's id. */
  figures: Map<string, Figure & { number: number; line: number }>;
  materials: Map<string, Material>;
  /** Each block that could not be read. The rest of the sheet works without it. */
  problems: SheetError[];
}

/** The ids in `{{id}}`, which stands for an answer, a model or a control's value. */
export function referencesIn(value: unknown): string[] {
  return [...new Set(Array.from(JSON.stringify(value).matchAll(/\{\{([A-Za-z][\w-]*)\}\}/g), ([, id = ""]) => id))];
}

function readFront(first: Piece | undefined): { id: string; summary: string } {
  if (first?.is !== "block" || first.kind !== "sheet" || !first.closed || first.isMisfenced)
    throw new SheetError(first?.line ?? 1, "A sheet’s first block is `{sheet} my-id`, with the field `format: 1`.");
  const { id, line, lines } = first;
  // A newer format may have other fields, or another way to write them, so this comes before reading any.
  const version = Number(/^format:(.*)$/m.exec(lines.join("\n"))?.[1]);
  if (version !== VERSION)
    throw new SheetError(line, newerFormat("sheet", version, VERSION) ?? "This block needs `format: 1`.");
  const fields = new Fields(lines, line);
  const [, summary] = [fields.required("format"), fields.optional("summary")];
  fields.refuseTheRest();
  if (!ID.test(id)) throw new SheetError(line, `Give the sheet an id, as in \`{sheet} my-id\`: ${ID_RULE}.`);
  return { id, summary: summary?.text ?? "" };
}

/** a … z, aa … */
const letter = (at: number): string => (at < 26 ? "" : letter(Math.floor(at / 26) - 1)) + (10 + (at % 26)).toString(36);

function readBlock(sheet: Sheet, { kind, id, line, lines, closed, isMisfenced }: Piece & { is: "block" }): Item {
  if (isMisfenced)
    throw new SheetError(
      line,
      `This is not read as a block. Start its line with the backticks, and follow them with \`{${kind}} ${id || "my-id"}\`, braces included.`,
    );
  if (!KINDS.includes(kind))
    throw new SheetError(line, `There is no block \`${kind}\`. There are ${KINDS.join(", ")}.`);
  if (!closed) throw new SheetError(line, "This block has no end. Close it with backticks, as it was opened.");
  if (!ID.test(id)) throw new SheetError(line, `Give this block an id, as in \`{${kind}} my-id\`: ${ID_RULE}.`);
  if ([sheet.parts, sheet.figures, sheet.materials].some((taken) => taken.has(id)))
    throw new SheetError(line, `The id \`${id}\` is used twice.`);
  const fields = new Fields(lines, line);
  if (kind === "model" || kind === "data") {
    const material: Material = { kind, id, title: fields.required("title").text, text: fields.required("text").text };
    fields.refuseTheRest();
    sheet.materials.set(id, material);
    return { is: "material", material };
  }
  const add = (figure: Figure) => {
    fields.refuseTheRest();
    checkLimit(line, sheet.figures.size + 1, "figures in a sheet");
    checkReferences(sheet, figure, line);
    sheet.figures.set(id, { ...figure, number: sheet.figures.size + 1, line });
    return figure;
  };
  if (kind === "figure") return { is: "figure", figure: add(readFigure(id, fields)) };
  const exercise = sheet.exercises.at(-1);
  if (!exercise)
    throw new SheetError(line, "A part belongs to an exercise. Put a heading such as `## 1 Title` above it.");
  const part = readPart(kind as Part["kind"], id, exercise.number + letter(exercise.parts.length), fields);
  if (part.kind === "experiment") add(part.figure);
  else fields.refuseTheRest();
  sheet.parts.set(id, part);
  exercise.parts.push(part);
  return { is: "part", part };
}

/** A figure can draw only on what stands above it, so references never go round in a circle. */
function checkReferences({ parts, figures, materials }: Sheet, figure: Figure, line: number): void {
  const missing = (what: string, id: string) => new SheetError(line, `There is no ${what} \`${id}\` above this block.`);
  for (const id of figure.uses) if (!figures.has(id)) throw missing("figure", id);
  if ("data" in figure && figure.data && materials.get(figure.data)?.kind !== "data")
    throw missing("data block", figure.data);
  const controls = figure.controls.map(({ name }) => name);
  for (const id of referencesIn({ ...figure, caption: "", suggestion: "" })) {
    const part = parts.get(id);
    if (!(part && "check" in part) && materials.get(id)?.kind !== "model" && !controls.includes(id))
      throw missing("formula, number, code, model or control called", id);
  }
}

/** Throws only if the text is no sheet at all. */
export function readSheet(text: string): Sheet {
  if (text.length > MOST_CHARACTERS) throw new SheetError(1, "A sheet can have up to a million characters.");
  const pieces = readPieces(text.trimEnd().split(/\r\n?|\n/), ["sheet", ...KINDS]);
  const front = pieces.find(({ is }) => is === "block");
  checkLimit(1, pieces.filter(({ is }) => is !== "prose").length, "blocks and headings in a sheet");
  const editors = pieces.filter((piece) => piece.is === "block" && ["code", "model", "data"].includes(piece.kind));
  checkLimit(1, editors.length, "blocks of code, models and data in a sheet");
  const fields = pieces.flatMap((piece) =>
    piece.is === "block" ? piece.lines.filter((line) => /^\S/.test(line)) : [],
  );
  checkLimit(1, fields.length, "fields in a sheet");
  const sheet: Sheet = {
    ...readFront(front),
    title: "",
    text,
    opening: [],
    exercises: [],
    parts: new Map(),
    figures: new Map(),
    materials: new Map(),
    problems: [],
  };
  for (const piece of pieces.filter((piece) => piece !== front)) {
    const items = sheet.exercises.at(-1)?.items ?? sheet.opening;
    if (piece.is === "prose") items.push({ is: "prose", text: piece.text });
    else if (piece.is === "block") {
      try {
        items.push(readBlock(sheet, piece));
      } catch (problem) {
        if (!(problem instanceof SheetError)) throw problem;
        sheet.problems.push(problem);
        items.push({ is: "problem", problem });
      }
    } else if (piece.level === 1 && !sheet.title) sheet.title = piece.text;
    else {
      const [, number, title] = /^([A-Z]?\d[\d.]{0,20}?)\.? +(.*)$/s.exec(piece.text) ?? [];
      const place = String(sheet.exercises.length + 1);
      sheet.exercises.push({ number: number ?? place, title: title ?? piece.text, items: [], parts: [] });
    }
  }
  sheet.title ||= sheet.id;
  return sheet;
}
