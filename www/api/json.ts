// JSON as links and files hold it: with every kind of number, and within limits that keep it quick to read.

export const MOST_BYTES = 64_000_000;
const DEEPEST = 20;
/** Lists, objects and texts. Each takes far more time and memory than a number does. */
const MOST_PIECES = 250_000;
const NUMBER = '{"$number":"';

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** JSON has no NaN, infinity or −0, and no typed arrays. */
function replacer(_key: string, value: unknown): unknown {
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  if (Object.is(value, -0)) return { $number: "-0" };
  return typeof value === "number" && !Number.isFinite(value) ? { $number: String(value) } : value;
}

export const writeJson = (value: object): string => JSON.stringify(value, replacer);

/** A reviver would do this too, but is called for every number, which is ten times as slow. */
function revived(value: unknown): unknown {
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length; at++) if (typeof value[at] === "object") value[at] = revived(value[at]);
  } else if (isObject(value)) {
    if (typeof value.$number === "string") return Number(value.$number);
    for (const key of Object.keys(value)) value[key] = revived(value[key]);
  }
  return value;
}

/** The limit that the text is past, if any. It is counted before parsing, which could not be interrupted. */
function excessIn(text: string): string | undefined {
  const marks = /["[\]{}\\]/g;
  let [depth, pieces, isQuoted] = [0, 0, false];
  while (marks.test(text)) {
    const at = marks.lastIndex - 1;
    const mark = text[at];
    if (mark === "\\") marks.lastIndex += 1;
    else if (mark === '"') isQuoted = !isQuoted;
    if (mark === '"' && isQuoted) pieces += 1;
    else if (isQuoted) continue;
    else if (mark === "]" || mark === "}") depth -= 1;
    else if (mark === "[" || mark === "{") {
      depth += 1;
      // A written number is an object with two texts in it, and none of the three counts.
      pieces += text.startsWith(NUMBER, at) ? -2 : 1;
    }
    if (depth > DEEPEST) return `${DEEPEST} levels of nesting`;
    if (pieces > MOST_PIECES) return `${MOST_PIECES.toLocaleString("en")} lists, objects and texts`;
  }
  return undefined;
}

/** Undefined if the text is not a JSON object. `thing`, such as "link", is what a refusal calls it. */
export function readJson(text: string, thing: string): Record<string, unknown> | undefined {
  const excess = excessIn(text);
  if (excess) throw new Error(`This ${thing} is past the limit of ${excess}.`);
  try {
    const value = revived(JSON.parse(text));
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The text of a file of work, weights or an experiment. */
export async function textOf(file: Blob): Promise<string> {
  if (file.size > MOST_BYTES) throw new Error(`This file is past the limit of ${MOST_BYTES / 1e6} MB.`);
  return file.text();
}
