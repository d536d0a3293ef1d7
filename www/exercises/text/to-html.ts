// Markdown with mathematics, as HTML that is safe whoever wrote it: no tags, no scripts, no requests.

import katex from "katex";
import MarkdownIt from "markdown-it";

const parser = new MarkdownIt({ html: false, typographer: false });
const { escapeHtml } = parser.utils;

/** About what can be put on a page in a second. The longest sheet that comes with Mixwell needs a quarter of it. */
const MOST_ELEMENTS = 75_000;
const CHARACTERS_PER_ELEMENT = 40;
const LONGEST_FORMULA = 3000;
/** A few characters of macros, or a count of columns, can expand to any size. */
const EXPANDING =
  /\\([egx]?def|(future)?let|(new|renew|provide)command)(?![a-zA-Z])|\\begin\s*\{(?![a-zA-Z]+\*?\})|\\begin\s*\{align(ed)?at\*?\}(?!\{\d\d?\})/;

let elements = 0;

/** All that one update of the page shows shares a budget. Past it, text stays as it was typed. */
function affords(more: number): boolean {
  if (elements === 0) queueMicrotask(() => (elements = 0));
  if (elements + more > MOST_ELEMENTS) return false;
  elements += more;
  return true;
}

const ifAfforded = (html: string) => (affords(html.length / CHARACTERS_PER_ELEMENT) ? html : undefined);

/** `maxSize` keeps a formula from covering the page. Without `trust`, none can hold a link or an image. */
export function typeset(source: string, displayMode = false): string {
  if (source.length > LONGEST_FORMULA || EXPANDING.test(source) || !affords(source.length)) return escapeHtml(source);
  try {
    const html = katex.renderToString(source, { displayMode, throwOnError: false, strict: false, maxSize: 12 });
    return ifAfforded(html) ?? escapeHtml(source);
  } catch {
    // Braces nested a thousand deep overflow the stack.
    return escapeHtml(source);
  }
}

/** As in Pandoc, `$` opens only before, and closes only after, something other than a space. So prices stay text. */
const MATHEMATICS = /\$\$((?:\\.|[^\\$])+)\$\$|\$(?!\s)((?:\\.|[^\\$])+)(?<!\s)\$(?!\d)/sy;

parser.inline.ruler.after("escape", "mathematics", (state, silent) => {
  MATHEMATICS.lastIndex = state.pos;
  const [whole, display, inline = ""] = MATHEMATICS.exec(state.src) ?? [];
  if (!whole || state.pos + whole.length > state.posMax) return false;
  // Punctuation goes into the formula, or a line could break before it.
  const stop =
    (!display && /^[.,;:?](?=\s|$)/.exec(state.src.slice(state.pos + whole.length, state.posMax))?.[0]) || "";
  if (!silent)
    Object.assign(state.push("mathematics", "", 0), {
      content: display ?? inline + (stop && `\\textsf{${stop}}`),
      block: Boolean(display),
    });
  state.pos += whole.length + stop.length;
  return true;
});

// Students multiply with `*`, as in 2*a*b, and emphasis would swallow the signs.
parser.inline.ruler.before("emphasis", "times", (state, silent) => {
  const around = state.src.slice(Math.max(0, state.pos - 1), state.pos + 2);
  if (!/^[\p{L}\d)\]]\*[\p{L}\d([]$/u.test(around)) return false;
  if (!silent) state.pending += "*";
  state.pos += 1;
  return true;
});

// A line of a displayed formula may start with + or -, which would otherwise begin a list.
parser.block.ruler.before(
  "fence",
  "displayed",
  (state, first, end, silent) => {
    const line = (at: number) =>
      state.src.slice((state.bMarks[at] ?? 0) + (state.tShift[at] ?? 0), state.eMarks[at]).trimEnd();
    if (!line(first).startsWith("$$") || line(first).includes("$$", 2)) return false;
    let last = first + 1;
    while (last < end && line(last) && !line(last).includes("$$")) last++;
    if (last >= end || !line(last).endsWith("$$")) return false;
    if (silent) return true;
    const content = state
      .getLines(first, last + 1, state.blkIndent, false)
      .trim()
      .slice(2, -2);
    Object.assign(state.push("mathematics", "", 0), { content, block: true });
    state.line = last + 1;
    return true;
  },
  { alt: ["paragraph"] },
);

const { rules } = parser.renderer;
rules.mathematics = (tokens, at) => typeset(tokens[at]?.content ?? "", tokens[at]?.block);

const EMBEDDED_IMAGE = /^data:image\/(png|jpeg|gif|webp|svg\+xml)[;,]/i;
const isAddress = (address: string) => /^(https?:\/\/|mailto:|\.\/)/i.test(address);
parser.validateLink = (address) => isAddress(address) || EMBEDDED_IMAGE.test(address);

const anchor = (address: string) =>
  isAddress(address) && ifAfforded(address)
    ? `<a href="${escapeHtml(address)}" target="_blank" rel="noopener noreferrer">`
    : "<a>";
rules.link_open = (tokens, at) => anchor(String(tokens[at]?.attrGet("href")));

// An image from elsewhere would tell its host who is reading, so it becomes a link.
rules.image = (tokens, at) => {
  const [source, words] = [String(tokens[at]?.attrGet("src")), escapeHtml(tokens[at]?.content ?? "")];
  if (EMBEDDED_IMAGE.test(source) && ifAfforded(source)) return `<img src="${escapeHtml(source)}" alt="${words}">`;
  return `${anchor(source)}${words || "image"}</a>`;
};

/** At most one for each mark, and one for each cell that a table's short rows are filled up with. */
function elementsIn(text: string): number {
  const lines = text.split("\n");
  const columns = lines.reduce((most, line) => Math.max(most, line.split("|").length), 0);
  return lines.length * columns + text.length - text.replace(/[*_`~$[<>&\\+.)-]/g, "").length;
}

export function toHtml(text: string, inline = false): string {
  if (!affords(elementsIn(text))) return inline ? escapeHtml(text) : `<p>${escapeHtml(text)}</p>`;
  return inline ? parser.renderInline(text) : parser.render(text);
}
