// What the diagnostic plots ask of a run or a file of draws, and what a worker sends back.

import type { ReadonlySignal } from "@preact/signals";
import type { Draws, DrawsSummary, PairsColumn, Portrait, Run, Unknown } from "../api/index.ts";
import { scaleOf } from "../api/unknown.ts";

export const PAGE_LENGTH = 5;
export const MOST_PAIRED = 6;

export interface Focus {
  plots: "Diagnostics" | "Pairs";
  /** The first variable to have a row of plots. */
  first?: string;
  pairs?: string[];
  /** Bounded unknowns are paired on their log or logit scale. */
  samplerScale?: boolean;
}

export interface Subject {
  names: string[];
  unknowns: Unknown[];
  warmup: number;
  chains: number;
}

export interface Inspection extends Subject {
  portraits: (Portrait & { name: string })[];
  pairs: (PairsColumn & { name: string; title: string })[];
}

/** The page's side. */
export interface Inspected {
  inspection: ReadonlySignal<Inspection | undefined>;
  summary: ReadonlySignal<
    | (Pick<DrawsSummary, "variables" | "quantiles" | "caveat" | "draws"> & {
        acceptanceByUnknown?: number[];
        meaningless?: string[];
      })
    | undefined
  >;
  focus: ReadonlySignal<Omit<Focus, "plots">>;
  refocus(focus: Omit<Focus, "plots">): void;
}

/** log p has a row on every page, so it is not among those that are paged. */
export const isLogDensity = (name: string): boolean => name === "logp" || name === "lp__";

export function inspect(draws: Run | Draws, subject: Subject, focus: Focus): Inspection {
  const paged = subject.names.filter((name) => !isLogDensity(name));
  if (focus.plots === "Diagnostics") {
    const first = Math.max(0, Math.min(paged.indexOf(focus.first ?? ""), paged.length - PAGE_LENGTH));
    const names = [...paged.slice(first, first + PAGE_LENGTH), ...subject.names.filter(isLogDensity)];
    return { ...subject, pairs: [], portraits: names.map((name) => ({ name, ...draws.portrait(name) })) };
  }
  const chosen = focus.pairs?.filter((name) => subject.names.includes(name)).slice(0, MOST_PAIRED) ?? [];
  const fallback = paged.length > 1 ? paged.slice(0, PAGE_LENGTH) : subject.names;
  const column = (name: string) => {
    const unknown = subject.unknowns.find((unknown) => unknown.name === name);
    const scale = focus.samplerScale && unknown && scaleOf(unknown);
    const title = scale ? `${name} (${scale})` : name;
    return { name, title, ...draws.pairsColumn(name, { samplerScale: focus.samplerScale }) };
  };
  return { ...subject, portraits: [], pairs: (chosen.length > 1 ? chosen : fallback).map(column) };
}
