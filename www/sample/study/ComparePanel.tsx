import "./study.css";
import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { SamplerChoice } from "../../api/index.ts";
import { MEANINGS } from "../../diagnostics/meanings.ts";
import { Figure, figureOf } from "../../plots/Figure.tsx";
import { NameChoice } from "../../ui/NameChoice.tsx";
import { NumberControl } from "../../ui/NumberControl.tsx";
import { Problem } from "../../ui/Problem.tsx";
import { Region } from "../../ui/restrictions.tsx";
import { Toggle } from "../../ui/Toggle.tsx";
import { chainsFor, populationIn } from "../population.ts";
import { KindChoice, SettingControls } from "../SamplerFields.tsx";
import type { Session } from "../session.ts";
import { CompareTable } from "./CompareTable.tsx";
import { type Comparison, drawDistances, drawSideBySide } from "./compare-figures.ts";
import { describeDistances, describeSideBySide } from "./describe.ts";
import { type ComparisonPlan, type Contender, MOST_CONTENDERS, MOST_COST } from "./plans.ts";
import { costReader } from "./read-cost.ts";
import { StudyProgress } from "./StudyProgress.tsx";
import type { Study } from "./study.ts";
import { useLabels } from "./use-labels.ts";
import { picturedNames, useStudy } from "./use-study.ts";

/** The experiment's slider values, split into the target's and those of the sampler's code. */
function slidersOf(session: Session): [Record<string, number>, Record<string, number>] {
  const { experiment, target } = session.running.value ?? {};
  const part = (isTargets: boolean) =>
    Object.fromEntries(
      Object.entries(experiment?.sliders ?? {}).filter(
        ([name]) => target?.sliders.some((slider) => slider.name === name) === isTargets,
      ),
    );
  return [part(true), part(false)];
}

function presentContender(session: Session): Contender {
  const [, sliders] = slidersOf(session);
  const { sampler } = session.running.value?.experiment ?? session.experiment.value;
  return Object.keys(sliders).length > 0 ? { sampler, sliders } : { sampler };
}

/** Until it is changed, the comparison is of the page's own sampler with a simple rival. */
function firstPlan(session: Session): ComparisonPlan {
  const present = presentContender(session);
  const simple = (session.running.value?.target.unknowns.length ?? 0) > 2 ? "componentwise" : "rwm";
  return {
    contenders: [present, { sampler: { kind: present.sampler.kind === simple ? "nuts" : simple } }],
    evaluations: 100_000,
  };
}

export function ComparePanel({ session }: { session: Session }) {
  const plan = useComputed(() => session.view.value.comparison).value ?? firstPlan(session);
  const { names = [], target, exact } = session.running.value ?? {};
  const { contenders, evaluations, countsWarmup = false } = plan;
  const shown = names.includes(plan.shown ?? "") ? (plan.shown as string) : (names[0] ?? "");
  const [study, resume] = useStudy(
    session,
    "comparison",
    contenders.map(({ sampler, sliders, particles }) => ({
      patch: {
        sampler,
        sliders: { ...slidersOf(session)[0], ...sliders },
        ...(particles && { chains: particles, start: undefined }),
      },
      until: { evaluations, countsWarmup },
      shown: picturedNames(session, shown),
    })),
  );
  const change = (patch: Partial<ComparisonPlan>) => session.show({ comparison: { ...plan, ...patch } });

  const titles = contenders.map(({ sampler }, at) => {
    const title = session.samplers.value.find(({ kind }) => kind === sampler.kind)?.title ?? sampler.kind;
    return `${"ABCD"[at]}. ${/\((\w+)\)/.exec(title)?.[1] ?? title}`;
  });
  const labels = useLabels({ titles, shown, other: target?.unknowns.find(({ name }) => name !== shown)?.name });
  const figures = useMemo(() => {
    const figure = figureOf((): Comparison => ({ ...labels.value, results: study.results.value }));
    const alike = "Each sampler’s draws at the same cost and on the same axes, with the trace of its first chain.";
    return {
      distances: figure("Distance from the exact target", MEANINGS.distance, drawDistances, describeDistances),
      sideBySide: figure("Side by side", alike, drawSideBySide, describeSideBySide),
    };
  }, [study, labels]);

  return (
    <div class="study">
      <Region name="study">
        <div class="contenders">
          {contenders.map((contender, at) => (
            <ContenderCard
              key={at}
              {...{ session, study, contender, at }}
              onChange={(next) => change({ contenders: contenders.with(at, next) })}
              onRemove={contenders.length > 2 ? () => change({ contenders: contenders.toSpliced(at, 1) }) : undefined}
            />
          ))}
        </div>
      </Region>
      <div class="toolbar">
        <Region name="study">
          <button
            type="button"
            disabled={contenders.length >= MOST_CONTENDERS}
            title="Adds the sampler in the Sampler panel, with its settings."
            onClick={() => change({ contenders: [...contenders, presentContender(session)] })}
          >
            Add a sampler
          </button>
          <NumberControl
            name="evaluations each"
            value={evaluations}
            range={[1000, 1e7]}
            logarithmic
            whole
            read={costReader(MOST_COST)}
            onChange={(value) => change({ evaluations: value })}
          />
          <Toggle
            on={countsWarmup}
            title="Warm-up’s evaluations and time then come out of the same cost."
            onChange={(on) => change({ countsWarmup: on })}
          >
            count warm-up
          </Toggle>
        </Region>
        <NameChoice label="show" names={names} value={shown} onChange={(name) => change({ shown: name })} />
        <StudyProgress study={study} resume={resume} />
      </div>
      <div class={exact?.status === "certain" ? "verdicts with-distance" : "verdicts"}>
        <div>
          <CompareTable study={study} titles={titles} shown={shown} exact={exact} />
        </div>
        {exact?.status === "certain" && <Figure {...figures.distances} />}
      </div>
      <div class="side-by-side">
        <Figure {...figures.sideBySide} />
      </div>
    </div>
  );
}

interface CardProps {
  session: Session;
  study: Study;
  contender: Contender;
  at: number;
  onChange(contender: Contender): void;
  onRemove?(): void;
}

function ContenderCard({
  session,
  study,
  contender: { sampler, sliders, particles },
  at,
  onChange,
  onRemove,
}: CardProps) {
  const { outcome, problem } = study.results.value[at] ?? {};
  const letter = "ABCD"[at];
  const choose = (next: SamplerChoice) =>
    onChange({ sampler: next, ...(next.kind === sampler.kind && { sliders, particles }) });
  const [samplers, experiment] = [session.samplers.value, session.experiment.value];
  const member = populationIn(samplers, sampler.kind)?.member;
  const present = presentContender(session);
  return (
    <section class="contender" aria-label={`Sampler ${letter}`} style={{ "--own": `var(--chain-${at})` }}>
      <div class="heading">
        <h2 class="in-own-colour">{letter}</h2>
        <KindChoice label={`Sampler ${letter}`} session={session} choice={sampler} onChange={choose} />
        {onRemove && (
          <button type="button" class="quiet" aria-label={`Remove ${letter}`} onClick={onRemove}>
            ✕
          </button>
        )}
      </div>
      <SettingControls
        session={session}
        choice={sampler}
        tuned={outcome?.summary.tuned ?? {}}
        metropolis={study.results.value.find((result) => result.outcome?.handover)?.outcome?.handover}
        onChange={choose}
      />
      {member && (
        <NumberControl
          name={`${member}s`}
          value={particles ?? chainsFor(samplers, experiment, sampler.kind).chains ?? experiment.chains ?? 4}
          range={[20, 10_000]}
          logarithmic
          whole
          onChange={(value) => onChange({ sampler, sliders, particles: value })}
        />
      )}
      {typeof sampler.code === "string" && (
        <details>
          <summary>Its code</summary>
          <pre>{sampler.code}</pre>
          {Object.entries(sliders ?? {})
            .map(([name, value]) => `${name} = ${value}`)
            .join(", ")}
        </details>
      )}
      {(typeof sampler.code === "string" || sampler.kind === present.sampler.kind) &&
        JSON.stringify({ sampler, sliders }) !== JSON.stringify(present) && (
          <button type="button" class="quiet" onClick={() => onChange(present)}>
            Copy from the Sampler panel
          </button>
        )}
      <Problem message={problem} />
    </section>
  );
}
