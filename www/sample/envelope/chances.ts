import type { EnvelopeView } from "../../api/index.ts";

/** Each method's chance of accepting a proposal in each cell, when the chain is at `state`. */
export function chancesAt({ range: [from, to], logRatio, bound }: EnvelopeView, state: number) {
  const cell = Math.min(logRatio.length - 1, Math.floor((logRatio.length * (state - from)) / (to - from)));
  const against = (level: number) => logRatio.map((ratio) => Math.min(1, Math.exp(ratio - level)) || 0);
  return {
    rejection: against(Number.isFinite(bound) ? 0 : Number.POSITIVE_INFINITY),
    metropolis: against(logRatio[cell] ?? 0),
  };
}
