import type { Unknown } from "../core/mixwell.js";

/** The scale on which a sampler moves a bounded unknown. */
export function scaleOf({ bounds: { low, high } }: Unknown): "log" | "logit" | undefined {
  return ([undefined, "log", "logit"] as const)[[low, high].filter(Number.isFinite).length];
}

export const isBounded = (unknown: Unknown): boolean => scaleOf(unknown) !== undefined;
