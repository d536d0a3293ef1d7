// The values of a sheet's fields: numbers, ranges, lists and calls.

import type { Variable } from "../../api/formula.ts";
import type { Range } from "../../api/index.ts";
import type { Field } from "./blocks.ts";
import { SheetError } from "./error.ts";
import { checkLimit } from "./limits.ts";

export const NAME = "[A-Za-z]\\w*";

/** What a figure's controls hold, by name. */
export type Settings = Record<string, number | number[] | string>;

/** Code with a name, or with a label to show. */
export interface Named {
  name: string;
  code: string;
}

/** As in `ula(step = gamma)`. A value is a formula, or text in double quotes. */
export interface Call {
  kind: string;
  values: Named[];
}

export function refuse({ name, line }: Field, example: string): never {
  throw new SheetError(line, `This \`${name}:\` cannot be read. Write it like \`${name}: ${example}\`.`);
}

/** Splits at the commas that are outside brackets and quotes. */
export function items(field: Field | undefined, text = field?.text ?? ""): string[] {
  const found = [""];
  let [depth, quoted] = [0, false];
  for (const character of text) {
    if (character === '"') quoted = !quoted;
    if (!quoted) depth += Number("([{".includes(character)) - Number(")]}".includes(character));
    if (character === "," && depth === 0 && !quoted) found.push("");
    else found[found.length - 1] += character;
  }
  checkLimit(field?.line ?? 1, found.length, "items in a list");
  return found.map((item) => item.trim()).filter(Boolean);
}

export const quoted = (text: string): string | undefined => /^"(.*)"$/s.exec(text)?.[1];

export function number(field: Field, text = field.text, example = "2"): number {
  const value = text.trim() ? Number(text) : Number.NaN;
  return Number.isFinite(value) ? value : refuse(field, example);
}

export function numbers(field: Field, text: string, example: string): number[] {
  const inner = /^\[(.*)\]$/s.exec(text.trim())?.[1] ?? refuse(field, example);
  return items(field, inner).map((item) => number(field, item, example));
}

export function range(field: Field, text: string, example: string): Range {
  const [low = 0, high = 0, more] = numbers(field, text, example);
  return low < high && more === undefined ? [low, high] : refuse(field, example);
}

export function oneOf<Choice extends string>(field: Field, choices: readonly Choice[], text = field.text): Choice {
  if (choices.includes(text as Choice)) return text as Choice;
  throw new SheetError(field.line, `\`${text}\` is not one of ${choices.map((one) => `\`${one}\``).join(", ")}.`);
}

/** `name = code`. */
export function definition(field: Field, text = field.text): Named {
  const [, name, code] = new RegExp(`^(${NAME})\\s*=\\s*(\\S.*)$`, "s").exec(text) ?? [];
  return name && code ? { name, code } : refuse(field, "name = value");
}

/** A label, with code on the indented lines below it. */
export function labelled(field: Field): Named {
  if (field.head && field.body) return { name: field.head, code: field.body };
  throw new SheetError(field.line, `\`${field.name}:\` takes a label, and a formula on an indented line below it.`);
}

/** `a = 1, b = [2, 3], c = "text"`. */
export function settings(field: Field): Settings {
  const example = "gamma = 0.5, s = [1, 2]";
  const read = (text: string) => quoted(text) ?? (text.startsWith("[") ? numbers : number)(field, text, example);
  const named = items(field).map((item) => definition(field, item));
  return Object.fromEntries(named.map(({ name, code }) => [name, read(code)]));
}

/** Indented lines below the call are its `code`. */
export function call(field: Field): Call {
  const [, kind, inner] = /^([\w-]+)(?:\((.*)\))?$/.exec(field.head) ?? [];
  const values = items(field, inner ?? "").map((item) => definition(field, item));
  if (field.body) values.push({ name: "code", code: `"${field.body}"` });
  return { kind: kind ?? refuse(field, "kind(name = value)"), values };
}

/** `x in [0, 1], v[3] in [-1, 1], n in 1:20`. */
export function variables(field: Field | undefined): Record<string, Variable> {
  const example = "x in [0, 1], v[3] in [-1, 1], n in 1:20";
  const pattern = new RegExp(`^(${NAME})(?:\\[(\\w+)\\])? +in +(?:(-?\\d+):(-?\\d+)|(.*))$`, "s");
  const read = (given: Field, item: string) => {
    const [, name = refuse(given, example), length, least, most, ends] = pattern.exec(item) ?? [];
    const variable: Variable = {
      range: range(given, ends ?? `[${least}, ${most}]`, example),
      length: length === undefined || length === "dim" ? length : number(given, length, example),
      integer: ends === undefined,
    };
    return [name, variable] as const;
  };
  return Object.fromEntries(field ? items(field).map((item) => read(field, item)) : []);
}
