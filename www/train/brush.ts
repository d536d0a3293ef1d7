// Turns a drag into strokes.

import { signal } from "@preact/signals";
import type { Stroke } from "../api/index.ts";
import type { Point } from "../plots/surface.ts";
import type { Session } from "./session.ts";

/** A long drag is handed over in pieces, so that training follows it. */
const PIECE_MILLISECONDS = 700;
/** The core takes strokes this far off the canvas. */
const FURTHEST = 10;

export class Brush {
  /** The piece being drawn, in the data's units. */
  readonly wet = signal<Point[]>([]);
  readonly #session: Session;
  readonly #valuesAt: (at: Point) => number[];
  #began = 0;
  /** The piece's first point ended the last piece, and is no dot of its own. */
  #continues = false;

  constructor(session: Session, valuesAt: (at: Point) => number[]) {
    this.#session = session;
    this.#valuesAt = valuesAt;
  }

  touch(at: Point): void {
    const [x = 0, y = 0] = this.#valuesAt(at).map((value) =>
      Number(Math.max(-FURTHEST, Math.min(FURTHEST, value)).toFixed(2)),
    );
    const last = this.wet.peek().at(-1);
    // Points closer than the brush is wide add length to the link and nothing to the picture.
    if (last && Math.hypot(x - last[0], y - last[1]) < this.#session.brushWidth.peek()) return;
    if (!last) this.#began = performance.now();
    this.wet.value = [...this.wet.peek(), [x, y]];
    if (last && performance.now() - this.#began > PIECE_MILLISECONDS) {
      this.lift();
      [this.wet.value, this.#began, this.#continues] = [[[x, y]], performance.now(), true];
    }
  }

  lift(): void {
    const points = this.wet.peek();
    if (points.length > Number(this.#continues))
      this.#session.paint({ width: this.#session.brushWidth.peek(), points: points.flat() });
    this.drop();
  }

  drop(): void {
    [this.wet.value, this.#continues] = [[], false];
  }
}

/** The index of the first piece of the last drag. Each later piece begins where the one before it ended. */
export function startOfLastDrag(strokes: readonly Stroke[]): number {
  const continues = ({ points }: Stroke, at: number) =>
    points.length > 2 && String(points.slice(0, 2)) === String(strokes[at - 1]?.points.slice(-2));
  return strokes.findLastIndex((stroke, at) => !continues(stroke, at));
}
