// What a comparison or a sweep asks for. A plan travels in the link, beside the experiment that it varies.

import type { SamplerChoice } from "../../api/index.ts";
import { isObject } from "../../api/json.ts";
import { asFlag, asPositive, asText } from "../../page/view.ts";

export const MOST_CONTENDERS = 4;
export const MOST_VALUES = 24;
export const MOST_CELLS = 144;
export const MOST_COST = 1e9;

export interface Contender {
  sampler: SamplerChoice;
  /** Those of the sampler's own code. */
  sliders?: Record<string, number>;
  /** For a method whose chains are particles. */
  particles?: number;
}

export interface ComparisonPlan {
  contenders: Contender[];
  /** For each contender, over all its chains. */
  evaluations: number;
  countsWarmup?: boolean;
  /** The variable that is plotted. */
  shown?: string;
}

export interface Knob {
  of: "slider" | "sampler" | "particles";
  name: string;
  values: number[];
}

export interface SweepPlan {
  /** One or two. */
  knobs: Knob[];
  /** For each chain, after warm-up. */
  iterations: number;
  curves?: boolean;
  shown?: string;
}

/** Room for the longest code, beside a mass for every unknown. */
const LONGEST_CONTENDER = 250_000;

const asCost = (value: unknown, fallback: number) => Math.ceil(asPositive(value, MOST_COST) ?? fallback);

const isNumber = (value: unknown) => typeof value === "number";
const isSetting = (value: unknown) =>
  isNumber(value) || typeof value === "string" || (Array.isArray(value) && value.every(isNumber));
const keeping = (fields: object, fits: (value: unknown) => boolean) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => fits(value)));

/** Its controls show a contender before the core has judged it, so what they could not show is left out. */
function readContender(given: unknown): Contender[] {
  const { sampler, sliders, particles } = isObject(given) ? given : {};
  if (!isObject(sampler) || typeof sampler.kind !== "string") return [];
  const contender = {
    sampler: { ...keeping(sampler, isSetting), kind: asText(sampler.kind) ?? "" },
    sliders: isObject(sliders) ? keeping(sliders, isNumber) : undefined,
    particles: asPositive(particles),
  };
  return JSON.stringify(contender).length <= LONGEST_CONTENDER ? [contender] : [];
}

export function readComparison(plan: unknown): ComparisonPlan | undefined {
  if (!isObject(plan) || !Array.isArray(plan.contenders)) return undefined;
  const contenders = plan.contenders.slice(0, MOST_CONTENDERS).flatMap(readContender);
  if (contenders.length === 0) return undefined;
  return {
    contenders,
    evaluations: asCost(plan.evaluations, 100_000),
    countsWarmup: asFlag(plan.countsWarmup),
    shown: asText(plan.shown),
  };
}

export function readSweep(plan: unknown): SweepPlan | undefined {
  if (!isObject(plan) || !Array.isArray(plan.knobs)) return undefined;
  const isKnob = (one: unknown): one is Knob =>
    isObject(one) &&
    (one.of === "slider" || one.of === "sampler" || one.of === "particles") &&
    typeof one.name === "string" &&
    Array.isArray(one.values) &&
    one.values.length > 0 &&
    one.values.every(Number.isFinite);
  // A knob with a few too many values stays so, for the page to refuse in words.
  const knobs = plan.knobs
    .slice(0, 2)
    .filter(isKnob)
    .map(({ of, name, values }) => ({ of, name: asText(name) ?? "", values: values.slice(0, MOST_CELLS) }));
  if (knobs.length === 0) return undefined;
  return { knobs, iterations: asCost(plan.iterations, 5000), curves: asFlag(plan.curves), shown: asText(plan.shown) };
}
