import { fill, label, line, SMALL_FONT, type Surface } from "../plots/surface.ts";

interface Legend {
  bars: string;
  curve: string | undefined;
  unsure: boolean | undefined;
  note?: string;
}

const [ROW, SWATCH, SPACE] = [16, 14, 5];

/** In the top right corner. */
export function drawLegend(surface: Surface, shape: "row" | "column", { bars, curve, unsure, note }: Legend): void {
  const { context, theme } = surface;
  context.font = SMALL_FONT;
  const entries = [note, bars, curve].filter((text) => text !== undefined);
  const widths = entries.map((text) => (text === note ? 0 : SWATCH + SPACE) + context.measureText(text).width + 8);
  entries.forEach((text, at) => {
    const left = surface.width - (shape === "row" ? widths.slice(at).reduce((a, b) => a + b) : Math.max(...widths));
    const y = ROW / 2 + (shape === "row" ? 0 : ROW * at);
    if (text === bars) fill(surface, theme.bars, 1, () => context.rect(left, y - 5, SWATCH, 10));
    if (text === curve)
      line(surface, { colour: theme.ink, width: 1.6, dash: unsure ? [3, 4] : [] }, [
        [left, y],
        [left + SWATCH, y],
      ]);
    label(surface, text, [text === note ? left : left + SWATCH + SPACE, y], { align: "left", colour: theme.ink });
  });
}
