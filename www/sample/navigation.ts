// What panning, zooming and clicking on the main plot do.

import type { Range } from "../api/index.ts";
import type { Gestures } from "../plots/gestures.ts";
import type { Point } from "../plots/surface.ts";
import { isDrawable, scaled } from "../plots/window.ts";
import { GAP, type Layout, layOut } from "./layout.ts";
import { NAMED_CHAINS } from "./protocol.ts";
import type { Session } from "./session.ts";

/** The values under a pixel. */
function valuesAt({ window, plot }: Layout, [x, y]: Point): number[] {
  const shares = [(x - plot.left) / plot.width, 1 - (y - plot.top) / plot.height];
  return window.map(([from, to], axis) => from + (to - from) * (shares[axis] ?? 0));
}

/** Drops digits far finer than a pixel, to keep links short. */
function tidy(value: number, [from, to]: Range): number {
  const digits = Math.ceil(Math.log10(Math.abs(value) / (to - from))) + 4;
  return Number(value.toPrecision(Math.max(1, Math.min(17, digits))));
}

export class Navigation implements Gestures {
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  get #layout(): Layout {
    const { size, window, player } = this.#session;
    return layOut(size.peek(), window.peek() ?? player.backdrop.peek()?.home ?? []);
  }

  zoom(factor: number): void {
    const { left, top, width, height } = this.#layout.plot;
    this.move([left + width / 2, top + height / 2], [0, 0], factor);
  }

  move(about: Point, by: Point, factor: number): void {
    const layout = this.#layout;
    const [held, dropped] = [valuesAt(layout, about), valuesAt(layout, [about[0] + by[0], about[1] + by[1]])];
    const window = layout.window.map((range, axis): Range => {
      const shift = factor * ((held[axis] ?? 0) - (dropped[axis] ?? 0));
      const [from, to] = scaled(range, factor, held[axis]);
      return [tidy(from + shift, range), tidy(to + shift, range)];
    });
    if (window.every(isDrawable)) this.#session.show({ window });
  }

  /** Adds a chain while each has a colour of its own. A cloud starts there all together. */
  click([x, y]: Point): void {
    const layout = this.#layout;
    const { plot, band, window } = layout;
    const { starts = [], target } = this.#session.running.peek() ?? {};
    const bottom = plot.top + plot.height + (window.length === 1 ? band + GAP : 0);
    if (
      x < plot.left ||
      x > plot.left + plot.width ||
      y < plot.top ||
      y > bottom ||
      target?.unknowns.length !== window.length
    )
      return;
    const point = valuesAt(layout, [x, y]).map((value, axis) => tidy(value, window[axis] as Range));
    const start = [...starts.slice(0, NAMED_CHAINS - 1), point];
    const patch = starts.length > 0 ? { start, chains: start.length } : { start };
    this.#session.change("plot", `start ${point}`, patch, { watched: start.length - 1, watchWarmup: undefined });
  }
}
