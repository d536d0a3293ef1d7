import { effect, type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { mount } from "./exports.ts";
import { followSlowly } from "./follow-slowly.ts";
import { type Drawing, paint, type Size } from "./surface.ts";
import { theme } from "./theme.ts";

export interface PlotProps {
  title: string;
  /** Runs again whenever a signal that it reads changes. It must stay the same function. */
  drawing: Drawing;
  /** What the plot shows now, in words and figures. It too follows the signals that it reads. */
  describe(): string | undefined;
  /** Receives the canvas's size. */
  size?: Signal<Size>;
  /** Laid over the canvas. */
  children?: ComponentChildren;
}

/** A length as the screen's pixels have it. A canvas that is one pixel off is stretched, which blurs all of it. */
const snapped = (from: number, to: number) =>
  (Math.round(to * devicePixelRatio) - Math.round(from * devicePixelRatio)) / devicePixelRatio;

export function Plot({ title, drawing, describe, size: shared, children }: PlotProps) {
  const id = useId();
  const canvas = useRef<HTMLCanvasElement>(null);
  const own = useSignal<Size>({ width: 0, height: 0 });
  const size = shared ?? own;
  const description = useSignal("");
  const latest = useRef(describe);
  latest.current = describe;

  useLayoutEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    const observer = new ResizeObserver(() => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      size.value = { width: snapped(left, right), height: snapped(top, bottom) };
    });
    observer.observe(element);
    const words = () => latest.current() || "There is nothing to show yet.";
    const stops = [
      effect(() => paint(element, size.value, devicePixelRatio, theme.value, drawing)),
      followSlowly(words, description),
      mount({ title, canvas: element, drawing, describe: words }),
      () => observer.disconnect(),
    ];
    return () => stops.forEach((stop) => void stop());
  }, [title, drawing, size, description]);

  return (
    <div class="plot">
      <canvas ref={canvas} role="img" aria-label={title} aria-describedby={id} />
      <p id={id} class="unseen">
        {description}
      </p>
      {children}
    </div>
  );
}
