// Does by key what a pointer does on a plot.

import { signal } from "@preact/signals";
import type { Gestures } from "./gestures.ts";
import type { Point } from "./surface.ts";

const [STEP_PIXELS, PAN_PIXELS] = [10, 30];
const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOMS: Record<string, number> = { "+": 0.8, "=": 0.8, "-": 1.25 };

export class Crosshair {
  /** Whether the brush is on the paper. */
  readonly isDown = signal(false);
  /** In pixels from the middle of the plot. */
  readonly #offset = signal<Point>([0, 0]);
  readonly #gestures: Gestures;

  constructor(gestures: Gestures) {
    this.#gestures = gestures;
  }

  /** On the canvas. */
  get place(): Point {
    const { left, top, width, height } = this.#gestures.panZoom.framing().plot;
    const [x, y] = this.#inside(this.#offset.value);
    return [left + width / 2 + x, top + height / 2 + y];
  }

  /** Returns whether the key means anything here. */
  press({ key, shiftKey, repeat }: KeyboardEvent): boolean {
    const { panZoom, click, brush } = this.#gestures;
    const [direction, zoom] = [DIRECTIONS[key], ZOOMS[key]];
    const isPress = key === "Enter" || key === " ";
    if (direction && shiftKey) this.#pan(direction, PAN_PIXELS);
    else if (direction) this.#move(direction);
    else if (zoom) panZoom.move(this.place, [0, 0], zoom);
    else if (key === "0") panZoom.fit();
    else if (this.isDown.value && ((isPress && !repeat) || key === "Escape")) this.lift();
    else if (!isPress || !(brush ?? click)) return false;
    else if (repeat) return true;
    else if (brush) this.isDown.value = true;
    else click?.at(this.place);
    if (this.isDown.value) brush?.touch(this.place);
    return true;
  }

  lift(): void {
    if (this.isDown.peek()) this.#gestures.brush?.lift();
    this.isDown.value = false;
  }

  /** At the plot's edge it pushes the window along. */
  #move(direction: Point): void {
    const from = this.#inside(this.#offset.value);
    this.#offset.value = this.#inside([from[0] + STEP_PIXELS * direction[0], from[1] + STEP_PIXELS * direction[1]]);
    if (String(this.#offset.value) === String(from)) this.#pan(direction, STEP_PIXELS);
  }

  #pan([x, y]: Point, pixels: number): void {
    const { panZoom } = this.#gestures;
    if (x !== 0 || panZoom.framing().window.length > 1) panZoom.move(this.place, [-pixels * x, -pixels * y], 1);
  }

  /** A histogram has no second coordinate. */
  #inside([x, y]: Point): Point {
    const { plot, window } = this.#gestures.panZoom.framing();
    const within = (offset: number, length: number) => Math.max(1 - length / 2, Math.min(length / 2 - 1, offset));
    return [within(x, plot.width), window.length > 1 ? within(y, plot.height) : 0];
  }
}
