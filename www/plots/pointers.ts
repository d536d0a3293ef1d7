// Turns the mouse and touches on a plot into pans, zooms, clicks and strokes.

import type { Gestures } from "./gestures.ts";
import type { Point } from "./surface.ts";

/** A press that travels less than this is a click. */
const CLICK_PIXELS = 5;

const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const place = (event: MouseEvent): Point => [event.offsetX, event.offsetY];

function isInScrollingPart(element: Element): boolean {
  const parent = element.parentElement;
  if (!parent) return element.scrollHeight > element.clientHeight;
  const scrolls = parent.scrollHeight > parent.clientHeight && getComputedStyle(parent).overflowY === "auto";
  return scrolls || isInScrollingPart(parent);
}

export function followPointers(element: HTMLElement, { panZoom, click, brush }: Gestures, signal: AbortSignal): void {
  const pointers = new Map<number, Point>();
  let hasMoved = false;
  let isPainting = false;
  const on = <Name extends keyof HTMLElementEventMap>(name: Name, handle: (event: HTMLElementEventMap[Name]) => void) =>
    element.addEventListener(name, handle, { signal, passive: false });

  on("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    hasMoved = pointers.size > 1;
    isPainting = brush !== undefined && pointers.size === 1;
    // The first finger of a pinch was not meant to paint.
    if (isPainting) brush?.touch(place(event));
    else brush?.drop();
  });
  on("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), place(event)];
    if (!from) return;
    if (isPainting) return brush?.touch(to);
    if (!hasMoved && distance(from, to) < CLICK_PIXELS) return;
    const by: Point = [to[0] - from[0], to[1] - from[1]];
    // A finger that sets off up or down is about to scroll the page.
    if (!hasMoved && event.pointerType === "touch" && Math.abs(by[1]) > Math.abs(by[0])) return;
    hasMoved = true;
    pointers.set(event.pointerId, to);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    panZoom.move(from, by, other ? distance(from, other) / distance(to, other) : 1);
  });
  on("pointerup", (event) => {
    brush?.lift();
    const from = pointers.get(event.pointerId);
    pointers.delete(event.pointerId);
    if (from && !hasMoved && distance(from, place(event)) < CLICK_PIXELS) click?.at(place(event));
  });
  on("pointercancel", (event) => {
    brush?.lift();
    pointers.delete(event.pointerId);
  });
  on("wheel", (event) => {
    // A trackpad's pinch comes as the wheel with Ctrl. The wheel alone is needed for scrolling, if there is any.
    const isPinch = event.ctrlKey || event.metaKey;
    if (!isPinch && isInScrollingPart(element)) return;
    event.preventDefault();
    panZoom.move(place(event), [0, 0], 2 ** Math.max(-0.5, Math.min(0.5, event.deltaY / (isPinch ? 80 : 400))));
  });
}
