import { valuesAt } from "../plots/pan-zoom.ts";
import type { Point } from "../plots/surface.ts";
import { GAP, type Layout } from "./layout.ts";
import { NAMED_CHAINS } from "./protocol.ts";
import type { Session } from "./session.ts";

/** A click adds a chain while each has a colour of its own. A cloud starts there all together. */
export function startAt(session: Session, layout: Layout, [x, y]: Point): void {
  const { plot, band, window } = layout;
  const { starts = [], target } = session.running.peek() ?? {};
  const bottom = plot.top + plot.height + (window.length === 1 ? band + GAP : 0);
  const inside = x >= plot.left && x <= plot.left + plot.width && y >= plot.top && y <= bottom;
  if (!inside || target?.unknowns.length !== window.length) return;
  const point = valuesAt(layout, [x, y]);
  const start = [...starts.slice(0, NAMED_CHAINS - 1), point];
  const patch = starts.length > 0 ? { start, chains: start.length } : { start };
  session.change("plot", `start ${point}`, patch, { watched: start.length - 1, watchWarmup: undefined });
}
