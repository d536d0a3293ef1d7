import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";

/** Tab stops at each match, the element included, while it is too wide to show, so that the arrows can scroll it. */
export function useScrollStops(element: RefObject<HTMLElement | null>, selector: string, contents: unknown): void {
  useEffect(() => {
    const root = element.current;
    const boxes = root?.matches(selector) ? [root] : [...(root?.querySelectorAll(selector) ?? [])];
    if (boxes.length === 0) return;
    const update = () => {
      for (const box of boxes) {
        if (box.scrollWidth > box.clientWidth) box.setAttribute("tabindex", "0");
        else box.removeAttribute("tabindex");
      }
    };
    const observer = new ResizeObserver(update);
    for (const box of boxes) observer.observe(box);
    document.fonts.addEventListener("loadingdone", update);
    return () => {
      observer.disconnect();
      document.fonts.removeEventListener("loadingdone", update);
    };
  }, [element, selector, contents]);
}
