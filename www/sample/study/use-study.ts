import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Experiment } from "../../api/index.ts";
import { chainsFor, populationOf } from "../population.ts";
import type { Session } from "../session.ts";
import { Study } from "./study.ts";
import type { TrialPlan } from "./trial.ts";

/** A trial, as a change to the session's experiment. */
export interface Variation extends Omit<TrialPlan, "experiment"> {
  patch: Pick<Experiment, "sampler" | "sliders" | "chains" | "start">;
}

/** A dragged slider passes through many values that are not worth starting workers for. */
const SETTLING_MILLISECONDS = 200;
const MOST_PICTURED = 12;

/** Results outlive a visit to another tab. */
const studies = new WeakMap<Session, Map<string, Study>>();
const numbers = new WeakMap<object, number>();
let counted = 0;

/** Stands for data or a model in a key, which is quicker than writing them out. */
function identity(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (!numbers.has(value)) numbers.set(value, ++counted);
  return numbers.get(value);
}

/** The first few unknowns are all plotted, so that choosing among them needs no new run. */
export function picturedNames(session: Session, shown: string): string[] {
  const first = session.running.value?.target.unknowns.slice(0, MOST_PICTURED).map(({ name }) => name) ?? [];
  return first.includes(shown) ? first : [...first, shown];
}

/** Runs the variations whenever they or the experiment change. The function that it returns resumes after a cancel. */
export function useStudy(session: Session, name: string, variations: Variation[]): [Study, () => void] {
  const own = studies.get(session) ?? new Map<string, Study>();
  const study = own.get(name) ?? new Study();
  studies.set(session, own.set(name, study));
  const [resumed, setResumed] = useState(0);

  const { target, data, chains, warmup, seed, start } = session.running.value?.experiment ?? {};
  // Whether the experiment's chains are particles decides how many each variation gets.
  const usual = populationOf(session)?.usual;
  const keys = variations.map((variation) =>
    JSON.stringify([identity(target), identity(data), chains, warmup, seed, start, usual, variation]),
  );
  const isOutOfSight = session.isOutOfSight.value;
  useLayoutEffect(() => {
    if (isOutOfSight) return study.rest();
    let isCurrent = true;
    // Results for the old plan must not stand under the new one's labels.
    study.expect(keys);
    const timer = setTimeout(async () => {
      const experiment = await session.portable();
      const plans = variations.map(({ patch, ...rest }) => ({
        experiment: { ...experiment, ...chainsFor(session.samplers.peek(), experiment, patch.sampler.kind), ...patch },
        ...rest,
      }));
      if (isCurrent) void study.run(plans);
    }, SETTLING_MILLISECONDS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [study, keys.join(), resumed, isOutOfSight]);
  useEffect(() => () => study.rest(), [study]);
  return [study, () => setResumed(resumed + 1)];
}
