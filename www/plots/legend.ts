import { drawDiamonds } from "./divergences.ts";
import { dot, fill, label, line, type Pen, SMALL_FONT, type Surface } from "./surface.ts";

/** With no mark, an entry is a note. */
export interface Entry {
  text: string;
  mark?: "bar" | "line" | "dot" | "diamond";
  pen?: Pen;
}

export const DIVERGENCE_ENTRY: Entry = { text: "diverged", mark: "diamond" };

const [ROW, SWATCH, SPACE] = [16, 14, 5];

/** In the top right corner. */
export function drawLegend(surface: Surface, shape: "row" | "column", entries: Entry[]): void {
  const { context, theme } = surface;
  context.font = SMALL_FONT;
  const widths = entries.map(({ text, mark }) => (mark ? SWATCH + SPACE : 0) + context.measureText(text).width + 8);
  entries.forEach(({ text, mark, pen = { colour: theme.ink } }, at) => {
    const left = surface.width - (shape === "row" ? widths.slice(at).reduce((a, b) => a + b) : Math.max(...widths));
    const y = ROW / 2 + (shape === "row" ? 0 : ROW * at);
    if (mark === "bar") fill(surface, pen.colour, 1, () => context.rect(left, y - 5, SWATCH, 10));
    if (mark === "line")
      line(surface, pen, [
        [left, y],
        [left + SWATCH, y],
      ]);
    if (mark === "diamond") drawDiamonds(surface, [[left + SWATCH - 4, y]]);
    if (mark === "dot") dot(surface, [left + SWATCH - 4, y], 3, pen.colour);
    label(surface, text, [mark ? left + SWATCH + SPACE : left, y], { align: "left", colour: theme.ink });
  });
}
