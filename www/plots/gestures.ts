// Turns the mouse, touches and keys on a plot into pans, zooms and clicks.

import type { PanZoom } from "./pan-zoom.ts";
import type { Point } from "./surface.ts";

export interface Gestures {
  panZoom: PanZoom;
  click?(at: Point): void;
  /** With a brush, one pointer paints instead of panning. */
  brush?: { touch(at: Point): void; lift(): void };
}

/** A press that travels less than this is a click. */
const CLICK_PIXELS = 5;
const KEYS: Record<string, [number, number, number]> = {
  ArrowLeft: [30, 0, 1],
  ArrowRight: [-30, 0, 1],
  ArrowUp: [0, 30, 1],
  ArrowDown: [0, -30, 1],
  "+": [0, 0, 0.8],
  "-": [0, 0, 1.25],
};

export function listen(element: HTMLElement, gestures: Gestures, signal: AbortSignal): void {
  const pointers = new Map<number, Point>();
  let travelled = 0;
  const place = (event: MouseEvent): Point => [event.offsetX, event.offsetY];
  const on = <Name extends keyof HTMLElementEventMap>(name: Name, handle: (event: HTMLElementEventMap[Name]) => void) =>
    element.addEventListener(name, handle, { signal, passive: false });
  const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  on("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    travelled = pointers.size === 0 ? 0 : CLICK_PIXELS;
    pointers.set(event.pointerId, place(event));
    if (pointers.size === 1) gestures.brush?.touch(place(event));
  });
  on("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), place(event)];
    if (from && gestures.brush && pointers.size === 1) return gestures.brush.touch(to);
    if (!from || travelled + distance(from, to) < CLICK_PIXELS) return;
    travelled = CLICK_PIXELS;
    pointers.set(event.pointerId, to);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    gestures.panZoom.move(
      from,
      [to[0] - from[0], to[1] - from[1]],
      other ? distance(from, other) / distance(to, other) : 1,
    );
  });
  on("pointerup", (event) => {
    gestures.brush?.lift();
    if (pointers.delete(event.pointerId) && travelled < CLICK_PIXELS) gestures.click?.(place(event));
  });
  on("pointercancel", (event) => {
    gestures.brush?.lift();
    pointers.delete(event.pointerId);
  });
  on("wheel", (event) => {
    event.preventDefault();
    gestures.panZoom.move(
      place(event),
      [0, 0],
      2 ** Math.max(-0.5, Math.min(0.5, event.deltaY / (event.ctrlKey ? 80 : 400))),
    );
  });
  on("keydown", (event) => {
    const key = KEYS[event.key];
    if (!key || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    gestures.panZoom.move([element.clientWidth / 2, element.clientHeight / 2], [key[0], key[1]], key[2]);
  });
}
