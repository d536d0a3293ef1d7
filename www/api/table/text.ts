// Text to rows: comments, the separator and quotation marks.

import Papa from "papaparse";
import { isNumber } from "./cells.ts";
import {
  type Cell,
  commonest,
  counted,
  HEAD_ROWS,
  isFilled,
  LIMITS,
  type Row,
  refusal,
  type Source,
} from "./source.ts";
import type { Line, Separator, TableOptions } from "./types.ts";

const HEAD_CHARACTERS = 400_000;
const MOST_COMMENTS = 100_000;
/** A word or a quotation. A unit in brackets stays with the word before it. */
const WORD = /"(?:[^"\\]|\\.|"")*"(?=\s|$)|[^ \t]+(?: [([][^\d)\]][^)\]]{0,20}[)\]](?=\s|$))?/g;
const CODE_FENCE = /^```\w*$/gm;
const INVISIBLE = /[\u200b\u200e\u200f\u2060\ufeff]/g;

function unquoted(cell: string): string {
  const text = cell.trim();
  return text.length > 1 && /^["“']/.test(text) && /["”']$/.test(text) ? text.slice(1, -1).trim() : text;
}

/** Stops early once `visit` returns true. `broken` marks a row whose quotation marks do not pair up. */
function eachRow(text: string, separator: Separator, visit: (row: Row, broken: boolean) => unknown): void {
  let line = 1;
  if (separator[0] === " ") {
    for (let from = 0; from < text.length; line++) {
      const end = text.indexOf("\n", from) + 1 || text.length;
      const row = text.slice(from, end).trim();
      const cells = (separator === " " ? (row.match(WORD) ?? []) : row.split(/\s{2,}|\t/)).map(unquoted);
      if (cells.some(isFilled) && visit({ line, cells }, false)) return;
      from = end;
    }
    return;
  }
  const hasQuotes = text.includes('"');
  Papa.parse<string[]>(text, {
    delimiter: separator,
    newline: "\n",
    // The fast mode starts by splitting the whole text into lines.
    fastMode: false,
    step({ data, errors }, parser) {
      const cells = data.map(unquoted);
      if (cells.some(isFilled) && visit({ line, cells }, errors.length > 0)) parser.abort();
      line += 1;
      for (const cell of hasQuotes ? data : []) if (cell.includes("\n")) line += cell.split("\n").length - 1;
    },
  });
}

function headOf(text: string, separator: Separator): Row[] {
  const rows: Row[] = [];
  const start = text.slice(0, text.indexOf("\n", text.search(/\S/) + HEAD_CHARACTERS) + 1 || text.length);
  eachRow(start, separator, (row) => rows.push(row) >= HEAD_ROWS);
  return rows;
}

/** How well a separator explains the first rows. */
function trial(text: string, separator: Separator) {
  const rows = headOf(text, separator).map(({ cells }) => cells);
  const digits = (cells: Cell[]) => cells.slice(0, 50).filter(isNumber).join("").length;
  const numeric = rows.filter((cells) => digits(cells) > 0);
  const width = commonest((numeric.length > rows.length / 4 ? numeric : rows).map((cells) => cells.length));
  let [run, longestRun] = [0, 0];
  for (const cells of rows) {
    run = cells.length === width ? run + 1 : 0;
    longestRun = Math.max(longestRun, run);
  }
  const split = numeric.filter((cells) => cells.length > 1);
  const total = (some: Cell[][]) => some.reduce((sum, cells) => sum + digits(cells), 0);
  const pure = total(split.filter((cells) => cells.slice(0, 50).every(isNumber)));
  return { separator, rows, width, longestRun, digits: total(split), pure };
}

/** Papa Parse's own guess goes by the count of cells alone, so decimal commas and titles mislead it. */
function guessSeparator(text: string): Separator {
  const marked = (["\t", ";", "|", ","] as const).map((separator) => trial(text, separator));
  const [best] = marked
    .filter(({ width }) => width > 1)
    .sort((a, b) => b.digits - a.digits || b.longestRun - a.longestRun);
  const [spaced, aligned] = [trial(text, " "), trial(text, "  ")];
  const blank = aligned.width > 1 && aligned.longestRun > spaced.longestRun ? aligned : spaced;
  // Words have spaces in them too, so spaces must explain strictly more.
  const blankWins =
    blank.width > 1 &&
    (!best ||
      (blank.longestRun > best.longestRun && blank.digits >= best.digits) ||
      (blank.longestRun === best.longestRun && blank.pure > best.digits));
  const chosen = blankWins ? blank : best;
  // One name over lines such as "1,5" is one column with decimal commas.
  const lines = marked[1]?.rows ?? [];
  const first = lines.findLastIndex((cells) => cells.length > 1 || !isNumber(cells[0] ?? "")) + 1;
  const isOneColumn =
    first > 0 && first < lines.length && chosen?.rows.slice(0, first).every((row) => row.length === 1);
  if (chosen && !isOneColumn && (chosen !== blank || chosen.digits > 0 || chosen.longestRun === chosen.rows.length)) {
    return chosen.separator;
  }
  return marked.findLast(({ rows }) => rows.every((cells) => cells.length === 1))?.separator ?? "\t";
}

/** Comments become empty lines, so the others keep their numbers. */
function withoutComments(text: string, header: number | undefined): [string, Line[]] {
  const comments: Line[] = [];
  if (!text.includes("#")) return [text, comments];
  const starts = text.slice(0, 20_000).match(/^(#[^\s#]|[^#\n])/gm) ?? [];
  const labelsHaveHashes =
    starts.length > 2 && starts.slice(-3).every((start) => start[0] === "#") && !starts.some(isNumber);
  const comment = labelsHaveHashes ? /^#(?![^\s#]).*/gm : /^ *#(?!N\/A|NV\b|[A-Z/0]+[!?]).*/gm;
  let [line, passed] = [1, 0];
  const rest = text.replace(comment, (found, at: number) => {
    for (; passed < at; passed++) if (text[passed] === "\n") line++;
    if (line === header) return found.replace(/^ *#+ ?/, "");
    if (comments.length < MOST_COMMENTS) comments.push({ line, text: found.trim() });
    return "";
  });
  return [rest, comments];
}

/** A line is split into cells before they can be counted. */
function checkLines(text: string): void {
  for (let from = 0; from + LIMITS.lineCharacters < text.length;) {
    const next = text.lastIndexOf("\n", from + LIMITS.lineCharacters) + 1;
    if (next <= from)
      throw refusal(`A line of this file is past the limit of ${counted(LIMITS.lineCharacters, "character")}.`);
    from = next;
  }
}

export function fromText(decoded: string, options: TableOptions): Source {
  if (decoded.slice(0, 2000).includes("\0") || decoded.startsWith("%PDF")) {
    throw refusal("This file is not a table that Mixwell can read. Save it as CSV (UTF-8) or xlsx.");
  }
  if (/^\s*(<[!?a-z][^\n]*>\s*[<\n]|\{\s*["\\]|\[\s*[[{])/i.test(decoded.slice(0, 2000))) {
    throw refusal("This looks like JSON, HTML or another kind of document, not a table. Save it as CSV or xlsx.");
  }
  // Files from DOS end in a control character.
  const whole = decoded.replace(INVISIBLE, "").replace(/\r\n?/g, "\n").replace("\x1a", "");
  checkLines(whole);
  const [hint = "", declared] = /^"?sep=([,;\t|])"?[,;\t]*(?=\n)/i.exec(whole) ?? [];
  const [text, comments] = withoutComments(whole.slice(hint.length).replace(CODE_FENCE, ""), options.header);
  const separator = options.separator ?? (declared as Separator | undefined) ?? guessSeparator(text);
  const head = headOf(text, separator);
  return {
    reading: { separator },
    head,
    comments,
    quoted: text.slice(0, HEAD_CHARACTERS).includes('\n"'),
    split: (line) => headOf(line, separator)[0]?.cells ?? [],
    scan: (visit) =>
      eachRow(text, separator, (row, broken) => {
        if (broken) {
          const advice = "Close it, or remove it. Inside a quoted cell, write it twice.";
          throw refusal(`Line ${row.line} has a quotation mark without a partner. ${advice}`, row.line);
        }
        visit(row);
      }),
  };
}
