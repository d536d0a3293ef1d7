// The main plot in words.

import { barsOf, peakOf, readOff, sentences, windowOf } from "../plots/words.ts";
import { amount, count, plain, toError } from "../ui/format.ts";
import { NAMED_CHAINS } from "./protocol.ts";
import type { Session } from "./session.ts";

export function describeMain({ player, running, overlays }: Session): string | undefined {
  const [frame, backdrop, figures] = [player.frame.value, player.backdrop.value, player.figures.value];
  const { exact } = running.value ?? {};
  if (!frame || !backdrop || !exact) return undefined;
  const { names, window, curves, landscape } = backdrop;
  const { chains, member = "chain", iteration, warmup } = frame.progress;

  const marginal = (name: string, axis: number) => {
    const [histogram, heights, range] = [frame.histograms[axis], curves[axis], window[axis]];
    const [found, right] = [figures?.summary.quantiles[name] ?? [], figures?.exactQuantiles[axis] ?? []];
    const written = (values: number[]) => values.map((value) => (range ? readOff(value, range) : "")).join(", ");
    const curve = exact.status === "unsure" ? "best guess" : "exact curve";
    const power = exact.power === 1 ? "" : ` for β = ${plain(exact.power)}`;
    return sentences(
      histogram && `The histogram of ${name} has ${barsOf(histogram)}`,
      range && Boolean(heights?.length) && `The ${curve}${power} peaks at ${peakOf({ range, heights: heights ?? [] })}`,
      found.some(({ value }) => Number.isFinite(value)) &&
        `The draws’ 5%, 50% and 95% quantiles are ${found.map(({ value, error }) => toError(value, error)).join(", ")}`,
      exact.status === "certain" && right.length > 0 && `The exact ones are ${written(right)}`,
    );
  };
  const placeOf = (chain: number) =>
    window.map((range, axis) => readOff(frame.positions[axis]?.[chain] ?? Number.NaN, range)).join(", ");
  const places = Array.from({ length: chains <= NAMED_CHAINS ? chains : 0 }, (_, chain) => `(${placeOf(chain)})`);
  const divergences = figures?.summary.divergences ?? 0;
  const drawnOver = overlays.value.map(({ text }) => text).join(", ");

  return [
    sentences(
      `${landscape ? "Draws on the energy landscape" : "Draws"}, for ${windowOf(names, window)}`,
      `${count(chains)} ${member}${chains === 1 ? "" : "s"}${places.length > 0 ? `, now at ${places.join(", ")}` : ""}`,
      iteration < warmup && "Warm-up is not over",
      divergences > 0 && `Divergences: ${amount(divergences)}`,
    ),
    ...names.map(marginal),
    sentences(drawnOver && `Also drawn: ${drawnOver}`),
  ]
    .filter(Boolean)
    .join(" ");
}
