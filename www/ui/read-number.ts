// Numbers as people type them into a field.

/** Throws with the cause if the text is not one number, or could be read in two ways. */
export function readNumber(typed: string, whole = false): number {
  let text = typed.trim().replaceAll("−", "-");
  if (/^-?[1-9]\d{0,2}([, ]\d{3})+$/.test(text)) {
    if (!whole) throw new Error(`“${typed}” is ambiguous. Use a point for decimals, and no separator for thousands.`);
    text = text.replace(/[, ]/g, "");
  }
  text = text.replace(",", ".");
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)) throw new Error(`“${typed}” is not a number.`);
  return Number(text);
}

/** One number, or several with a space or a semicolon between them. */
export function readNumbers(typed: string): number | number[] {
  const items = typed
    .replace(/[[\]()]/g, "")
    .trim()
    .split(typed.includes(".") ? /[\s,;]+/ : /\s*;\s*|,?\s+/);
  if (items.length > 1) return items.map((item) => readNumber(item));
  if (/^[1-9]\d*,\d/.test(items[0] ?? "")) {
    throw new Error(`“${typed}” could be one number or two. Use a point for decimals, or a space between values.`);
  }
  return readNumber(items[0] ?? "");
}
