// How a training is shown. It travels in the link, but never affects the model.

import type { Range, Training } from "../api/index.ts";
import { isObject } from "../api/json.ts";
import { asFlag, asPositive, asWindow } from "../page/view.ts";

import type { Box, Size } from "../plots/surface.ts";
import { withEqualUnits } from "../plots/window.ts";

export interface View {
  /** Iterations a second. */
  speed: number;
  window?: readonly Range[];
  density?: boolean;
  field?: boolean;
  hideData?: boolean;
  hideChains?: boolean;
  /** Shows Langevin against the grid, in place of the landscape. */
  comparing?: boolean;
  /** The compared Langevin chains' ε and number of steps. */
  step: number;
  steps: number;
}

export const SPEEDS: Range = [1, 10_000];
/** Training can go far faster, but then there is nothing to watch. */
export const WATCHABLE_SPEED = 30;

export const FIRST_VISIT: Training = { dataset: "moons", recipe: "best", seed: 1 };

export function readView(view: unknown): View {
  const given = isObject(view) ? view : {};
  const window = asWindow(given.window);
  return {
    speed: asPositive(given.speed, SPEEDS[1]) ?? WATCHABLE_SPEED,
    window: window?.length === 2 ? window : undefined,
    density: asFlag(given.density),
    field: asFlag(given.field),
    hideData: asFlag(given.hideData),
    hideChains: asFlag(given.hideChains),
    comparing: asFlag(given.comparing),
    step: asPositive(given.step) ?? 0.01,
    steps: asPositive(given.steps) ?? 100,
  };
}

/** Where the plot goes on its canvas. The worker uses this too, to size the landscape. */
export function frameOf(
  { width, height }: Size,
  [x = [0, 1], y = [0, 1]]: readonly Range[],
): { plot: Box; window: [Range, Range] } {
  const plot = { left: 54, top: 20, width: Math.max(20, width - 62), height: Math.max(20, height - 64) };
  return { plot, window: withEqualUnits(x, y, plot) };
}
