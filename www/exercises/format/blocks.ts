// A sheet's outer syntax: headings, prose, and fenced blocks of `name: value` fields.
// To any other tool a block is code, so a formatter leaves it alone and a viewer keeps its lines.

import { SheetError } from "./error.ts";
import { checkLimit } from "./limits.ts";

export { SheetError };

export interface Field {
  name: string;
  line: number;
  /** What follows the colon. */
  head: string;
  /** The indented lines below, less their indent. */
  body: string;
  /** Both together. */
  text: string;
}

export type Piece =
  | { is: "prose"; line: number; text: string }
  | { is: "heading"; line: number; level: number; text: string }
  | { is: "block"; line: number; kind: string; id: string; lines: string[]; closed: boolean; isMisfenced: boolean };

/** The kind and id of a block whose fence is indented, or lacks its braces. Taken for code, it would show its answers. */
function misfenced(text: string, next: string, kinds: readonly string[]): [kind: string, id: string] | undefined {
  const [, info] = /^[ \t]*(?:```|~~~)(.*)$/s.exec(text) ?? [];
  if (info === undefined) return undefined;
  const [, brace, kind = "", id = ""] = /^[`~\s]*([{([]?)\s*(\w*)\W*([\w-]*)/.exec(info) ?? [];
  if (kinds.includes(kind.toLowerCase()) && (brace || id || /^\s*[a-z-]+:/.test(next))) return [kind.toLowerCase(), id];
  return !kind && /^\s*(ask:|caption:|\{\w+\} [a-z])/.test(next) ? ["kind", ""] : undefined;
}

export function readPieces(lines: string[], kinds: readonly string[]): Piece[] {
  const pieces: Piece[] = [];
  /** What opened the block, or the prose's own code, that we are in. */
  let fence: string | undefined;
  lines.forEach((text, at) => {
    const [line, last] = [at + 1, pieces.at(-1)];
    const block = last?.is === "block" && !last.closed ? last : undefined;
    const [, marks, rest = ""] = /^(`{3,}|~{3,})(.*)$/s.exec(block?.isMisfenced ? text.trimStart() : text) ?? [];
    const [, kind, id = ""] = /^\s*\{(.*?)\}(.*)$/s.exec(rest) ?? [];
    const [, hashes, title = ""] = /^(##?) (.*)$/s.exec(text) ?? [];
    const closes = fence !== undefined && marks?.startsWith(fence) && !rest.trim();
    // One block's start ends another, so that a forgotten fence costs only its own block.
    if (kind && (block || !fence)) {
      pieces.push({ is: "block", line, kind, id: id.trim(), lines: [], closed: false, isMisfenced: false });
      fence = marks;
      return;
    }
    const meant = fence ? undefined : misfenced(text, lines[at + 1] ?? "", kinds);
    if (meant) {
      pieces.push({ is: "block", line, kind: meant[0], id: meant[1], lines: [], closed: false, isMisfenced: true });
      fence = /`+|~+/.exec(text)?.[0];
      return;
    }
    if (block && closes) block.closed = true;
    else if (block) block.lines.push(text);
    else if (hashes && !fence) pieces.push({ is: "heading", line, level: hashes.length, text: title.trim() });
    else if (last?.is === "prose") last.text += `\n${text}`;
    else if (text.trim()) pieces.push({ is: "prose", line, text });
    fence = closes ? undefined : (fence ?? marks);
  });
  return pieces;
}

/** A block's fields. Asking for one uses it up, so that a misspelt field is not ignored. */
export class Fields {
  readonly line: number;
  readonly #fields: Field[] = [];
  readonly #known = new Set<string>();
  readonly #attached = new Set<Field>();

  /** `line` is the one above `lines`. */
  constructor(lines: string[], line: number) {
    this.line = line;
    const found: { name: string; line: number; head: string; below: string[] }[] = [];
    lines.forEach((text, at) => {
      const [, name, head = ""] = /^([a-z][a-z-]*):(.*)$/s.exec(text) ?? [];
      if (name) found.push({ name, line: line + 1 + at, head: head.trim(), below: [] });
      else if (found.length > 0 && /^(\s|$)/.test(text)) found.at(-1)?.below.push(text);
      else if (text.trim())
        throw new SheetError(line + 1 + at, "Start this line with a field, as in `ask:`, or indent it to go on.");
    });
    checkLimit(line, found.length, "fields in a block");
    for (const { below, ...field } of found) {
      const indent = below.reduce((least, text) => (text.trim() ? Math.min(least, text.search(/\S/)) : least), 99);
      const body = below
        .map((text) => text.slice(indent))
        .join("\n")
        .trimEnd();
      this.#fields.push({ ...field, body, text: `${field.head}\n${body}`.trim() });
    }
  }

  /** In the order in which they were written. */
  all(...names: string[]): Field[] {
    for (const name of names) this.#known.add(name);
    return this.#fields.filter(({ name }) => names.includes(name));
  }

  optional(name: string): Field | undefined {
    const [field, second] = this.all(name);
    if (second) throw new SheetError(second.line, `There can be only one \`${name}:\` here.`);
    return field;
  }

  required(name: string): Field {
    const field = this.optional(name);
    if (field?.text) return field;
    const others = [...new Set(this.#fields.map((other) => `\`${other.name}:\``))].join(", ");
    const instead = !field && others ? ` It has only ${others}.` : "";
    throw new SheetError(field?.line ?? this.line, `This needs \`${name}:\`, with a value.${instead}`);
  }

  /** The field `name` among those that directly follow `owner` and are its `details`. */
  detail(owner: Field, name: string, details = [name]): Field | undefined {
    const after = this.#fields.slice(this.#fields.indexOf(owner) + 1);
    const end = after.findIndex((field) => !details.includes(field.name));
    const found = after.slice(0, end < 0 ? undefined : end).find((field) => field.name === name);
    if (found) this.#attached.add(found);
    return found;
  }

  refuseTheRest(): void {
    const stray = this.#fields.find((field) => !this.#known.has(field.name) && !this.#attached.has(field));
    if (!stray) return;
    const known = [...this.#known].map((name) => `\`${name}\``).join(", ");
    throw new SheetError(stray.line, `\`${stray.name}:\` does not belong here. The fields are ${known}.`);
  }
}
