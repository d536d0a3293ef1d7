import type { CoreLandscape } from "../core/mixwell.js";
import type { Range } from "./numbers.ts";

export interface Landscape {
  x: Range;
  y: Range;
  columns: number;
  rows: number;
  /** −log p in each cell, less its lowest value there, in rows from the bottom up. */
  energy: Float32Array;
  /** The energies of the contours. */
  levels: Float32Array;
  /** Line segments x₁, y₁, x₂, y₂, as shares of the window's width and height. */
  contours: Float32Array;
}

/** Copies a landscape out of the core's memory, and frees it there. */
export function takeLandscape(found: CoreLandscape, cells: Omit<Landscape, keyof CoreLandscape>): Landscape {
  const { energy, levels, contours } = found;
  found.free();
  return { ...cells, energy, levels, contours };
}
