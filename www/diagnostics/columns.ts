// The figures of one variable, with only the digits that Monte Carlo error supports.

import type { Diagnostics, ExactSummary, Quantile, Summary } from "../api/index.ts";
import { amount, percent, roughly, toError } from "../ui/format.ts";
import { MEANINGS } from "./meanings.ts";

export interface Column {
  /** The summary's name for it, if it can be meaningless. */
  figure?: keyof Diagnostics;
  title: string;
  meaning: string;
  write(figures: Diagnostics, quantiles: readonly Quantile[]): string;
  /** Whether the figure is a cause for doubt. */
  warns?(figures: Diagnostics): boolean;
}

const errorOf = ({ mcse, sd }: Diagnostics) => mcse || sd / 10;
const LEAST_ESS = 100;

/** Chains that never move give any large number. */
export const writeRhat = (rhat: number): string => (rhat > 100 ? "over 100" : toError(rhat, rhat > 2 ? 0.1 : 0.001));

export const MOMENTS: Column[] = [
  { title: "mean", meaning: MEANINGS.mean, write: (figures) => toError(figures.mean, errorOf(figures)) },
  { figure: "mcse", title: "MCSE", meaning: MEANINGS.mcse, write: ({ mcse }) => toError(mcse, mcse / 10) },
  { title: "sd", meaning: MEANINGS.sd, write: (figures) => toError(figures.sd, errorOf(figures)) },
];

export const QUANTILE_COLUMNS: Column[] = ["5%", "50%", "95%"].map((title, at) => ({
  title,
  meaning: MEANINGS.quantile,
  write: (figures, quantiles) => toError(quantiles[at]?.value ?? Number.NaN, quantiles[at]?.error || errorOf(figures)),
}));

export const MIXING: Column[] = [
  {
    figure: "essBulk",
    title: "ESS",
    meaning: MEANINGS.essBulk,
    write: ({ essBulk }) => roughly(essBulk, 3),
    warns: ({ essBulk }) => essBulk < LEAST_ESS,
  },
  {
    figure: "essTail",
    title: "tail ESS",
    meaning: MEANINGS.essTail,
    write: ({ essTail }) => roughly(essTail, 3),
    warns: ({ essTail }) => essTail < LEAST_ESS,
  },
  {
    figure: "rhat",
    title: "R-hat",
    meaning: MEANINGS.rhat,
    write: ({ rhat }) => writeRhat(rhat),
    warns: ({ rhat }) => rhat > 1.01,
  },
];

/** Those that mean something for the method. */
export function meaningful<One extends { figure?: string }>(
  all: One[],
  { meaningless = [] }: { meaningless?: string[] },
): One[] {
  return all.filter(({ figure }) => !figure || !meaningless.includes(figure));
}

/** An estimate with its standard error. */
export function evidenceOf({ logEvidence = Number.NaN, logEvidenceError = Number.NaN }: Summary): string {
  const write = (value: number) => toError(value, logEvidenceError / 3);
  return Number.isNaN(logEvidence) ? "–" : `${write(logEvidence)} ± ${write(logEvidenceError)}`;
}

interface Total {
  title: string;
  meaning: string;
  value: string;
}

/** The figures of a run as a whole. */
export function totalsOf(summary: Summary): Total[] {
  const { draws, acceptance, evaluations, divergences, readings, logEvidence } = summary;
  return [
    { title: "draws", meaning: MEANINGS.draws, value: amount(draws) },
    ...meaningful(
      [{ figure: "acceptance", title: "acceptance", meaning: MEANINGS.acceptance, value: percent(acceptance) }],
      summary,
    ),
    { title: "evaluations", meaning: MEANINGS.evaluations, value: amount(evaluations) },
    ...(divergences > 0 ? [{ title: "divergences", meaning: MEANINGS.divergences, value: amount(divergences) }] : []),
    ...readings.map(({ label, meaning, value }) => ({
      title: label,
      meaning,
      value: Number.isInteger(value) ? amount(value) : roughly(value, 4),
    })),
    ...(logEvidence === undefined
      ? []
      : [{ title: "log evidence", meaning: MEANINGS.evidence, value: evidenceOf(summary) }]),
  ];
}

/** Empty unless quadrature is certain. */
export function exactTotals(exact: ExactSummary | undefined): Total[] {
  const meaning = "The log of the normalising constant, by quadrature.";
  return exact?.status === "certain" ? [{ title: "exact log Z", meaning, value: toError(exact.logZ, 1e-4) }] : [];
}

/** Why ESS is above the number of draws, if it is. */
export function antitheticNote(variables: Diagnostics[], draws: number): string | undefined {
  if (draws < 200 || !variables.some(({ essBulk }) => essBulk > 1.15 * draws)) return undefined;
  return "ESS is above the number of draws because successive draws tend to fall on opposite sides, so their errors cancel.";
}
