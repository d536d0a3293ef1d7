// The diagnostic plots in words.

import { greatest, least } from "d3-array";
import { barsOf, chainsOf, correlationsOf, extentOf, sentences } from "../plots/words.ts";
import { amount, count, roughly } from "../ui/format.ts";
import type { Inspection } from "./inspection.ts";
import type { Overview } from "./overview.ts";

type Portrait = Inspection["portraits"][number];

const eachVariable =
  (opening: string, describe: (portrait: Portrait) => string) =>
  ({ portraits }: Inspection): string =>
    sentences(opening, ...portraits.map((portrait) => `${portrait.name}: ${describe(portrait)}`));

export const describeTraces = eachVariable(
  "Each variable against the iteration",
  ({ trace, divergences }) => chainsOf(trace) + (divergences.length > 0 ? ", with divergences" : ""),
);

export const describeHistograms = eachVariable("Each variable’s draws", ({ histogram }) => barsOf(histogram));

export const describeRanks = eachVariable(
  "How each chain’s draws rank among all, where 1 is an even share of a bin",
  ({ ranks }) => `shares ${extentOf(ranks.flat())}`,
);

export const describeAutocorrelations = eachVariable("The autocorrelation of recent draws", ({ autocorrelation }) =>
  correlationsOf(autocorrelation),
);

export function describeIntervals({ names, quantiles }: Overview): string {
  const across = (which: number) => extentOf(names.map((name) => quantiles[name]?.[which]?.value ?? Number.NaN));
  return sentences(
    `The median and 90% interval of ${count(names.length)} variables`,
    `Medians ${across(1)}, lower ends ${across(0)} and upper ends ${across(2)}`,
  );
}

export function describeSampleSizes({ names, variables, draws }: Overview): string {
  const sizeOf = (name: string) => variables[name]?.essBulk ?? Number.NaN;
  const [lowest, highest] = [least(names, sizeOf), greatest(names, sizeOf)];
  return sentences(
    `The ESS of ${count(names.length)} variables, from ${amount(draws)} draws`,
    lowest && `The lowest is ${roughly(sizeOf(lowest), 3)}, for ${lowest}`,
    highest && `The highest is ${roughly(sizeOf(highest), 3)}, for ${highest}`,
  );
}

export function describePairs({ pairs }: Inspection): string {
  const [first] = pairs;
  return sentences(
    first && `${count(first.draws.length)} draws, for each pair of ${count(pairs.length)} variables`,
    ...pairs.map(
      ({ title, draws, divergent }) =>
        `${title}: draws ${extentOf(draws)}${divergent.length > 0 ? `, divergences ${extentOf(divergent)}` : ""}`,
    ),
  );
}
