// The plots on the page, as files.

import { signal } from "@preact/signals";
import { download } from "../ui/download.ts";
import { type Drawing, paint, type Size } from "./surface.ts";
import { type Theme, theme } from "./theme.ts";

interface Mounted {
  title: string;
  canvas: HTMLCanvasElement;
  drawing: Drawing;
  describe(): string;
}

/** In the order of the page. */
export const mounted = signal<Mounted[]>([]);

const PNG_DENSITY = 3;

/** Returns what takes the plot off the list again. */
export function mount(plot: Mounted): () => void {
  const follows = (a: Mounted, b: Mounted) =>
    a.canvas.compareDocumentPosition(b.canvas) & Node.DOCUMENT_POSITION_PRECEDING;
  mounted.value = [...mounted.peek(), plot].sort((a, b) => (follows(a, b) ? 1 : -1));
  return () => {
    mounted.value = mounted.peek().filter((other) => other !== plot);
  };
}

/** A plot that is hidden has no size of its own. */
function sizeOf({ canvas }: Mounted): Size {
  return { width: canvas.clientWidth || 480, height: canvas.clientHeight || 300 };
}

async function svgOf(plot: Mounted, colours = theme.peek()): Promise<string> {
  const { toSvg } = await import("./svg.ts");
  return toSvg(plot.title, sizeOf(plot), colours, plot.drawing, plot.describe());
}

/** The plots now inside an element, for a report. */
export function svgsIn(element: Element, colours?: Theme): Promise<{ title: string; svg: string }[]> {
  const inside = mounted.peek().filter(({ canvas }) => element.contains(canvas));
  return Promise.all(inside.map(async (plot) => ({ title: plot.title, svg: await svgOf(plot, colours) })));
}

export async function save(plot: Mounted, format: "PNG" | "SVG"): Promise<void> {
  const name = ["mixwell", ...(plot.title.match(/[\p{L}\p{N}]+/gu) ?? [])].join("-").toLowerCase();
  if (format === "SVG") return download(new Blob([await svgOf(plot)], { type: "image/svg+xml" }), `${name}.svg`);
  const copy = document.createElement("canvas");
  paint(copy, sizeOf(plot), PNG_DENSITY, theme.peek(), plot.drawing);
  copy.toBlob((png) => png && download(png, `${name}.png`));
}
