// What a sweep can vary, and the experiments that it leads to.

import { cross, ticks } from "d3-array";
import type { Experiment, Range } from "../../api/index.ts";
import { suitsLogScale } from "../../plots/window.ts";
import { populationOf } from "../population.ts";
import type { Session } from "../session.ts";
import type { Knob } from "./plans.ts";
import type { Variation } from "./use-study.ts";

export interface Offer extends Omit<Knob, "values"> {
  title: string;
  range: Range;
  logarithmic?: boolean;
  whole?: boolean;
}

/** The sampler's numeric settings, then the sliders. */
export function offersOf(session: Session): Offer[] {
  const { experiment, target, codeSliders = [] } = session.running.value ?? {};
  const settings = session.samplers.value.find(({ kind }) => kind === experiment?.sampler.kind)?.settings ?? [];
  const numeric = settings.filter(({ form }) => form.kind !== "text" && form.kind !== "code");
  const member = populationOf(session)?.member;
  const sliders = new Map([...codeSliders, ...(target?.sliders ?? [])].map((slider) => [slider.name, slider]));
  return [
    ...numeric.map(({ name, label, range, form }): Offer => {
      const logarithmic = form.kind !== "fraction" && form.kind !== "probability";
      return { of: "sampler", name, title: label, range, logarithmic, whole: form.kind === "whole" };
    }),
    ...(member
      ? [
          {
            of: "particles",
            name: "chains",
            title: `${member}s`,
            range: [20, 2000],
            logarithmic: true,
            whole: true,
          } as const,
        ]
      : []),
    ...[...sliders.values()].map(({ name, low, high, whole }): Offer => {
      const title = numeric.some(({ label }) => label === name) ? `slider ${name}` : name;
      return { of: "slider", name, title, range: [low, high], logarithmic: suitsLogScale([low, high]), whole };
    }),
  ];
}

export const offerFor = (offers: Offer[], { of, name }: Knob): Offer | undefined =>
  offers.find((offer) => offer.of === of && offer.name === name);

/** About `count` round values across the control's range. */
export function knobOf({ of, name, range: [low, high], logarithmic, whole }: Offer, count: number): Knob {
  const spaced = Array.from({ length: count }, (_, at) => low * (high / low) ** (at / (count - 1)));
  const values = logarithmic
    ? spaced.map((value) => Number(value.toPrecision(count > 6 ? 2 : 1)))
    : ticks(low, high, count - 1);
  return { of, name, values: [...new Set(whole ? values.map(Math.round) : values)] };
}

/** One for each cell. The first knob varies fastest. */
export function patchesOf({ sampler, sliders }: Experiment, knobs: Knob[]): Variation["patch"][] {
  return cross(knobs[1]?.values ?? [0], knobs[0]?.values ?? []).map(([second, first]) => {
    const set = (of: Knob["of"]) =>
      Object.fromEntries(knobs.flatMap((knob, at) => (knob.of === of ? [[knob.name, at === 0 ? first : second]] : [])));
    return {
      sampler: { ...sampler, ...set("sampler") },
      sliders: { ...sliders, ...set("slider") },
      ...set("particles"),
    };
  });
}
