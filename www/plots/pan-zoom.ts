// The window that a pan or a zoom leads to.

import type { Range } from "../api/index.ts";
import type { Box, Point } from "./surface.ts";
import { isDrawable, scaled } from "./window.ts";

/** A window, and where on the canvas it is drawn. */
interface Framing {
  window: readonly Range[];
  plot: Box;
}

/** Drops digits far finer than a pixel, to keep links short. */
function tidy(value: number, [from, to]: Range): number {
  const digits = Math.ceil(Math.log10(Math.abs(value) / (to - from))) + 4;
  return Number(value.toPrecision(Math.max(1, Math.min(17, digits))));
}

/** The values under a pixel. */
export function valuesAt({ window, plot }: Framing, [x, y]: Point): number[] {
  const shares = [(x - plot.left) / plot.width, 1 - (y - plot.top) / plot.height];
  return window.map(([from, to], axis) => tidy(from + (to - from) * (shares[axis] ?? 0), [from, to]));
}

export class PanZoom {
  readonly framing: () => Framing;
  readonly #show: (window: Range[] | undefined) => void;

  constructor(framing: () => Framing, show: (window: Range[] | undefined) => void) {
    this.framing = framing;
    this.#show = show;
  }

  move(about: Point, by: Point, factor: number): void {
    const framing = this.framing();
    const [held, dropped] = [valuesAt(framing, about), valuesAt(framing, [about[0] + by[0], about[1] + by[1]])];
    const window = framing.window.map((range, axis): Range => {
      const shift = factor * ((held[axis] ?? 0) - (dropped[axis] ?? 0));
      const [from, to] = scaled(range, factor, held[axis]);
      return [tidy(from + shift, range), tidy(to + shift, range)];
    });
    if (window.every(isDrawable)) this.#show(window);
  }

  zoom(factor: number): void {
    const { left, top, width, height } = this.framing().plot;
    this.move([left + width / 2, top + height / 2], [0, 0], factor);
  }

  fit(): void {
    this.#show(undefined);
  }
}
