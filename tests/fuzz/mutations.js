// Small changes to good input: to its text, its bytes or its JSON.

import * as fc from "fast-check";

const ODD_TEXT = [
  ..."\0\t\r\n\u00a0\u2028\u200b\ufeff\ud800²⁻∞−×σ₁𝑥😀é\u0301#\"'`$\\",
  ...["\r\n", "__proto__", "constructor", "1e999", "-1", "0", "0.5", "4294967296", "1e-320", "NaN"],
];

const place = fc.noBias(fc.nat(1e6));

/** One of `texts` with a few stretches cut, repeated, copied from elsewhere in it or replaced by one of `words`. */
export function mutatedText(texts, words = []) {
  const word = fc.oneof(fc.constantFrom(...ODD_TEXT), fc.constantFrom(...words, " "), fc.string({ maxLength: 3 }));
  const edit = fc.tuple(fc.constantFrom("cut", "insert", "replace", "repeat", "copy"), place, place, fc.nat(12), word);
  const apply = (text, [kind, here, there, length, inserted]) => {
    const [at, from] = [here % (text.length + 1), there % (text.length + 1)];
    const middle = {
      cut: "",
      repeat: text.slice(at, at + length).repeat(300),
      copy: text.slice(from, from + 5 * length),
    };
    return (
      text.slice(0, at) + (middle[kind] ?? inserted) + text.slice(["cut", "replace"].includes(kind) ? at + length : at)
    );
  };
  return fc
    .tuple(texts, fc.array(edit, { minLength: 1, maxLength: 3 }))
    .map(([text, edits]) => edits.reduce(apply, text));
}

export function mutatedBytes(bytes) {
  return fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 4 }).map((edits) => {
    const copy = Uint8Array.from(bytes);
    for (const [at, byte] of edits) copy[at % copy.length] = byte;
    return copy;
  });
}

const ODD_VALUES = [null, true, "", "x", 0, -1, 0.5, 3, 1e9, 2 ** 32, 1e300, 1e-300, [], {}, [[]], [null], [1, "a"]];
const oddValue = fc.oneof(fc.constantFrom(...ODD_VALUES, { toString: 1, valueOf: 1 }), fc.jsonValue({ maxDepth: 2 }));

/** The paths to every value, and to the first few items of each list. */
function pathsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  const keys = Object.keys(value).slice(0, Array.isArray(value) ? 3 : undefined);
  return keys.flatMap((key) => [[key], ...pathsIn(value[key]).map((path) => [key, ...path])]);
}

function replaced(value, [key, ...rest], by) {
  if (key === undefined) return by;
  const inner = replaced(value[key], rest, by);
  return Array.isArray(value) ? value.with(key, inner) : { ...value, [key]: inner };
}

/** One of `values` with a part or two left out, or replaced by anything that JSON can hold. */
export function mutatedJson(values) {
  const edit = fc.tuple(place, fc.option(oddValue, { nil: undefined }));
  const apply = (value, [at, by]) => {
    const paths = pathsIn(value);
    return paths.length > 0 ? replaced(value, paths[at % paths.length], by) : value;
  };
  return fc
    .tuple(values, fc.array(edit, { minLength: 1, maxLength: 2 }))
    .map(([value, edits]) => edits.reduce(apply, value));
}
