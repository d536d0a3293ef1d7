import { expect, test } from "vitest";
import { compact, count, toError } from "../../www/ui/format.ts";
import { readNumber, readNumbers } from "../../www/ui/read-number.ts";

test("numbers are read as people type them", () => {
  expect(["0.3", " .3 ", "0,3", "3e-1", "+0.3", "0,300"].map((text) => readNumber(text))).toEqual(Array(6).fill(0.3));
  expect(readNumber("−2")).toBe(-2);
  expect(["10,000", "10 000", "1e4"].map((text) => readNumber(text, true))).toEqual(Array(3).fill(10_000));
  expect(["0.5, 2", "0.5 2", "0,5; 2", "[0.5, 2]", "0.5,2"].map(readNumbers)).toEqual(Array(5).fill([0.5, 2]));
});

test("what could be read in two ways is refused", () => {
  expect(() => readNumber("1,500")).toThrow("ambiguous");
  expect(() => readNumbers("1,5")).toThrow("one number or two");
  for (const text of ["", "abc", "0x10", "1.2.3", "Infinity"]) expect(() => readNumber(text)).toThrow("not a number");
});

test("a figure shows only the digits that its error supports", () => {
  const cases = [
    [0.123456, 0.004, "0.123"],
    [-0.0001, 0.02, "0.00"],
    [1000000.12345, 0.01, "1000000.12"],
    [118673769, 1e7, "1.2e8"],
    [2.34e-7, 1e-8, "2.3e−7"],
    [Number.NaN, 1, "–"],
  ];
  for (const [value, error, text] of cases) expect(toError(value, error)).toBe(text);
});

test("counts are written as Intl writes them", () => {
  const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
  for (const value of [0, 7, 999, 1000, 12_345, 999_999, 1_234_567, 2e9]) {
    expect([count(value), compact(value)]).toEqual([value.toLocaleString("en"), short.format(value)]);
  }
});
