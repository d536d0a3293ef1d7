// The plots of comparisons and sweeps in words.

import { FINDING_TITLES } from "../../diagnostics/FindingNote.tsx";
import { barsOf, courseOf, sentences } from "../../plots/words.ts";
import { plain, roughly } from "../../ui/format.ts";
import type { Comparison } from "./compare-figures.ts";
import { absenceOf } from "./pictures.ts";
import type { Result } from "./study.ts";
import type { Sweep } from "./sweep-figures.ts";
import type { Outcome } from "./trial.ts";

function findingsOf({ outcome, done }: Result): string {
  const titles = done === 1 ? (outcome?.summary.findings ?? []).map(({ kind }) => FINDING_TITLES[kind]) : [];
  return titles.length > 0 ? ` (${titles.join(", ").toLowerCase()})` : "";
}

function histogramOf(result: Result, shown: string): string {
  const picture = result.outcome?.pictures[shown];
  return picture ? barsOf(picture.histogram) + findingsOf(result) : absenceOf(result);
}

export function describeSideBySide({ results, titles, shown }: Comparison): string {
  return sentences(
    `Each sampler’s histogram and trace of ${shown}`,
    ...results.map((result, at) => `${titles[at]}: ${histogramOf(result, shown)}`),
  );
}

export function describeDistances({ results, titles }: Comparison): string {
  const course = ({ outcome }: Result) => courseOf(outcome?.distances.filter(([cost]) => cost > 0) ?? []);
  return sentences(
    "The distance from the exact target, against the number of evaluations",
    ...results.map((result, at) => `${titles[at]}: ${course(result)}`),
  );
}

/** The first knob changes fastest. */
function eachRun({ results, knobs }: Sweep, describe: (result: Result) => string): string[] {
  const across = knobs[0]?.values.length ?? 1;
  return results.map((result, at) => {
    const places = [at % across, Math.floor(at / across)];
    const settings = knobs.map(({ title, values }, knob) => `${title} ${plain(values[places[knob] ?? 0] ?? 0)}`);
    return `At ${settings.join(" and ")}: ${describe(result)}`;
  });
}

export function describeGrid(sweep: Sweep): string {
  return sentences(
    `A histogram of ${sweep.shown} for each setting`,
    ...eachRun(sweep, (result) => histogramOf(result, sweep.shown)),
  );
}

export function describeCurves(sweep: Sweep, title: string, of: (outcome: Outcome) => number): string {
  return sentences(
    `The ${title} of each run`,
    ...eachRun(sweep, (result) =>
      result.outcome && result.done === 1 ? roughly(of(result.outcome)) + findingsOf(result) : absenceOf(result),
    ),
  );
}
