import type { PanZoom } from "./pan-zoom.ts";

export function ZoomButtons({ panZoom, moved }: { panZoom: PanZoom; moved: boolean }) {
  return (
    <span class="zoom">
      <button type="button" aria-label="Zoom out" onClick={() => panZoom.zoom(1.5)}>
        −
      </button>
      <button type="button" aria-label="Zoom in" onClick={() => panZoom.zoom(1 / 1.5)}>
        +
      </button>
      {/* A disabled button would drop the keyboard’s focus as soon as it was pressed. */}
      <button type="button" aria-disabled={!moved} onClick={() => panZoom.fit()}>
        Fit
      </button>
    </span>
  );
}
