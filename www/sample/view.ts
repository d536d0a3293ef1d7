// How an experiment is shown. It travels in the link, but never affects the draws.

import type { Experiment, Range } from "../api/index.ts";
import { isObject } from "../api/json.ts";
import type { Focus } from "../diagnostics/inspection.ts";
import { asFlag, asPositive, asText, asTexts, asWindow } from "../page/view.ts";
import type { Size } from "../plots/surface.ts";
import { PRESETS } from "./presets.ts";
import { NAMED_CHAINS, type Outlook } from "./protocol.ts";
import { type ComparisonPlan, readComparison, readSweep, type SweepPlan } from "./study/plans.ts";

export const TABS = ["Chains", "Diagnostics", "Pairs", "Compare", "Sweep"] as const;
export type Tab = (typeof TABS)[number];

/** What the page knows of a table beyond its numbers. */
export interface TableNotes {
  title?: string;
  /** For each column of a few different words, those that 1, 2, … stand for. */
  labels?: Record<string, string[]>;
}

export interface View extends Omit<Focus, "plots"> {
  tab?: Tab;
  /** The two unknowns on the main plot. */
  axes?: string[];
  table?: TableNotes;
  comparison?: ComparisonPlan;
  sweep?: SweepPlan;
  /** Iterations a second. */
  speed: number;
  window?: readonly Range[];
  logAxis?: boolean;
  field?: boolean;
  wholeTrace?: boolean;
  /** When left out, warm-up is shown if there is a cloud or a chosen start to watch. */
  watchWarmup?: boolean;
  /** The chain whose steps are animated. */
  watched?: number;
  /** On the plot of the chance of acceptance. */
  state?: number;
}

export const SPEEDS: Range = [0.2, 1e7];
/** Up to this speed, each step is animated. */
export const FASTEST_ANIMATED = 8;

const MOST_LABELLED = 100;

export const FIRST_VISIT: { experiment: Experiment; view: View } = {
  experiment: { target: PRESETS.Banana, sampler: { kind: "hmc" }, chains: 4, warmup: 1000, seed: 1 },
  view: { speed: 2 },
};

export function readView(view: unknown): View {
  const given = isObject(view) ? view : {};
  return {
    speed: asPositive(given.speed, SPEEDS[1]) ?? 300,
    window: asWindow(given.window),
    logAxis: asFlag(given.logAxis),
    field: asFlag(given.field),
    wholeTrace: asFlag(given.wholeTrace),
    watchWarmup: asFlag(given.watchWarmup),
    watched: Number.isInteger(given.watched) ? asPositive(given.watched) : undefined,
    state: typeof given.state === "number" ? given.state : undefined,
    tab: TABS.find((tab) => tab === given.tab),
    axes: asTexts(given.axes),
    first: asText(given.first),
    pairs: asTexts(given.pairs),
    samplerScale: asFlag(given.samplerScale),
    table: isObject(given.table) ? readTableNotes(given.table) : undefined,
    comparison: readComparison(given.comparison),
    sweep: readSweep(given.sweep),
  };
}

function readTableNotes({ title, labels }: Record<string, unknown>): TableNotes {
  const lists = Object.entries(isObject(labels) ? labels : {})
    .slice(0, MOST_LABELLED)
    .map(([name, list]) => [asText(name), asTexts(list) ?? []]);
  return { title: asText(title), labels: Object.fromEntries(lists) };
}

export function watchesWarmup({ start, chains = 4 }: Experiment, view: View): boolean {
  return view.watchWarmup ?? (Boolean(start) || chains > NAMED_CHAINS);
}

export function outlookOf(experiment: Experiment, view: View, size: Size): Outlook {
  const { window, field = false, wholeTrace = false, tab, axes, first, pairs, samplerScale, state } = view;
  const focus = tab === "Diagnostics" || tab === "Pairs" ? { plots: tab, first, pairs, samplerScale } : undefined;
  return { axes, focus, size, window, field, wholeTrace, state, skipWarmup: !watchesWarmup(experiment, view) };
}
