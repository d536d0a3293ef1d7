// From the choices under the editor to a question for the checker.

import type { Experiment, GivenInput, Sampler, SamplerQuestion, Setting, Slider } from "../../api/index.ts";

export interface Choices {
  /** The built-in sampler that the code is held against, if any. */
  against?: Sampler;
  /** What has been typed for that sampler's settings. */
  typed: Record<string, string>;
  isOnThisTarget: boolean;
}

/** What code usually calls each setting. */
const USUAL_NAMES: Record<string, RegExp> = {
  step: /^(step|size|gamma|eps|epsilon|s|h|sd|sigma)_*$/,
  leapfrogs: /^(leapfrogs|L|steps)_*$/,
  mass: /^(mass|m)_*$/,
  beta: /^beta_*$/,
  jitter: /^jitter_*$/,
};

/** What is typed, or else the code's slider of a likely name, or else the setting's own default. */
export function settingText({ name, fallback }: Setting, typed: Choices["typed"], sliders: readonly Slider[]): string {
  const slider = sliders.find((slider) => USUAL_NAMES[name]?.test(slider.name));
  return typed[name] ?? slider?.name ?? (fallback.kind === "value" ? String(fallback.value) : "");
}

/** A number or a list of them. Anything else is left for the core to read as a formula. */
function settingValue(text: string): string | number[] | undefined {
  const list = text.match(/^\s*\[(.+)\]\s*$/)?.[1]?.split(",");
  return list?.every((item) => Number.isFinite(Number(item))) ? list.map(Number) : text.trim() || undefined;
}

/** Around its present value, since two conventions can agree at any one. */
function varied({ low, high, whole }: Slider, value: number): GivenInput {
  const from = Math.min(value, Math.max(low, value - Math.abs(value) / 2));
  const to = Math.max(value, Math.min(high, value + Math.abs(value)));
  return { range: whole ? [Math.max(1, Math.floor(from)), Math.max(1, Math.ceil(to))] : [from, to], integer: whole };
}

export function questionOf(
  code: string,
  { sampler, target, data, sliders: values = {} }: Experiment,
  sliders: readonly Slider[],
  { against, typed, isOnThisTarget }: Choices,
): SamplerQuestion {
  const own = Object.entries(values).filter(([name]) => sliders.some((slider) => slider.name === name));
  const question: SamplerQuestion = isOnThisTarget
    ? { code, kind: sampler.kind as "custom" | "gibbs", target: target as string, data, sliders: values }
    : { code, sliders: Object.fromEntries(own) };
  if (!against) return question;
  const texts = against.settings.map((setting) => [setting.name, settingText(setting, typed, sliders)] as const);
  const settings = Object.fromEntries(texts.map(([name, text]) => [name, settingValue(text)]));
  const given = sliders.map((slider) => [slider.name, varied(slider, values[slider.name] ?? slider.written)] as const);
  // The checker knows `γ` as `gamma`, so any name that is not plain may mean a slider.
  const words = texts.flatMap(([, text]) => text.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? []);
  const isNamed = (name: string) => words.some((word) => word === name || /\W/.test(word));
  return {
    ...question,
    against: { kind: against.kind, ...settings },
    given: Object.fromEntries(given.filter(([name]) => isNamed(name))),
  };
}

/** Why an answer to `asked` does not answer `current`, if it does not. */
export function staleness(asked: SamplerQuestion, current: SamplerQuestion): string | undefined {
  const rest = ({ data: _, ...others }: SamplerQuestion) => JSON.stringify(others);
  const isSame = (name: string) => {
    const [before, now] = [asked.data?.[name], current.data?.[name]];
    return before === now || (before?.length === now?.length && before?.every((x, at) => Object.is(x, now?.[at])));
  };
  if (asked.code !== current.code) return "The code has changed since this check.";
  if (rest(asked) !== rest(current) || !Object.keys({ ...asked.data, ...current.data }).every(isSame))
    return "The settings have changed since this check.";
  return undefined;
}
