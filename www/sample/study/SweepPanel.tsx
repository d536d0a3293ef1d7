import "./study.css";
import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { MEANINGS } from "../../diagnostics/meanings.ts";
import { Figure, figureOf } from "../../plots/Figure.tsx";
import { NameChoice } from "../../ui/NameChoice.tsx";
import { NumberControl } from "../../ui/NumberControl.tsx";
import { Problem } from "../../ui/Problem.tsx";
import { readNumbers } from "../../ui/read-number.ts";
import { Region } from "../../ui/restrictions.tsx";
import { Toggle } from "../../ui/Toggle.tsx";
import { populationOf } from "../population.ts";
import type { Session } from "../session.ts";
import { describeCurves, describeGrid } from "./describe.ts";
import { knobOf, type Offer, offerFor, offersOf, patchesOf } from "./knobs.ts";
import { efficiencyOf } from "./pictures.ts";
import { type Knob, MOST_CELLS, MOST_COST, MOST_VALUES, type SweepPlan } from "./plans.ts";
import { costReader } from "./read-cost.ts";
import { StudyProgress } from "./StudyProgress.tsx";
import { SweepTable } from "./SweepTable.tsx";
import { drawCurves, drawGrid, gridOf, type Sweep } from "./sweep-figures.ts";
import type { Outcome } from "./trial.ts";
import { useLabels } from "./use-labels.ts";
import { picturedNames, useStudy } from "./use-study.ts";

const [FOR_HISTOGRAMS, FOR_CURVES] = [4, 12];

export function SweepPanel({ session }: { session: Session }) {
  const saved = useComputed(() => session.view.value.sweep).value;
  const { names = [], experiment, exact } = session.running.value ?? {};
  const offers = offersOf(session);
  const isExact = exact?.status === "certain";
  const population = populationOf(session);
  const { iterations = population ? 500 : isExact ? 5000 : 1000, curves = !isExact && !population } = saved ?? {};
  // A knob that this target or sampler lacks stays in the plan, for when they come back.
  const fitting = saved?.knobs.filter((knob) => offerFor(offers, knob)) ?? [];
  const knobs = fitting.length > 0 ? fitting : offers.slice(0, 1).map((offer) => knobOf(offer, FOR_CURVES));
  const shown = names.includes(saved?.shown ?? "") ? (saved?.shown as string) : (names[0] ?? "");
  const change = (patch: Partial<SweepPlan>) =>
    session.show({ sweep: { ...saved, knobs, iterations, curves, ...patch } });

  const cells = knobs.reduce((product, { values }) => product * values.length, 1);
  const isTooLarge = cells > MOST_CELLS || knobs.some(({ values }) => values.length > MOST_VALUES);
  const patches = experiment && !isTooLarge ? patchesOf(experiment, knobs) : [];
  const [study, resume] = useStudy(
    session,
    "sweep",
    patches.map((patch) => ({
      patch,
      until: { iterations: population?.ends ? MOST_COST : iterations },
      shown: picturedNames(session, shown),
    })),
  );

  const isLog = useComputed(() => session.view.value.logAxis).value;
  const latest = {
    shown,
    isLog,
    knobs: knobs.map((knob) => ({ title: offerFor(offers, knob)?.title ?? "", values: isTooLarge ? [] : knob.values })),
  };
  const labels = useLabels(latest);
  const figures = useMemo(() => {
    const figure = figureOf((): Sweep => ({ ...labels.value, results: study.results.value }));
    const curve = (title: string, meaning: string, axis: string, of: (outcome: Outcome) => number, most?: number) =>
      figure(
        title,
        meaning,
        (surface, sweep) => drawCurves(surface, sweep, axis, of, most),
        (sweep) => describeCurves(sweep, axis, of),
      );
    return {
      grid: figure("Histograms", "One run for each setting, all with the same seed.", drawGrid, describeGrid),
      curves: [
        curve("Acceptance", MEANINGS.acceptance, "acceptance", ({ summary }) => summary.acceptance, 1),
        curve("Efficiency", MEANINGS.efficiency, "ESS per 1,000 evaluations", efficiencyOf),
        curve("Distance from the exact target", MEANINGS.distance, "distance", ({ distance }) => distance),
      ],
    };
  }, [study, labels]);

  if (offers.length === 0)
    return (
      <p>
        This sampler and target have nothing to vary. Add a line such as <code>slider a = 1 in [0, 5]</code>.
      </p>
    );
  const setKnob = (at: number, knob?: Knob) =>
    change({ knobs: knob ? knobs.toSpliced(at, 1, knob) : knobs.slice(0, at) });
  return (
    <div class="study">
      <Region name="study">
        {[0, 1].map((at) => (
          <KnobControl
            key={at}
            at={at}
            knob={knobs[at]}
            offers={offers.filter((offer) => !knobs[1 - at] || offer !== offerFor(offers, knobs[1 - at] as Knob))}
            count={curves && at === 0 ? FOR_CURVES : FOR_HISTOGRAMS}
            onChange={(knob) => setKnob(at, knob)}
          />
        ))}
      </Region>
      <div class="toolbar">
        <Region name="study">
          {!population?.ends && (
            <NumberControl
              name="iterations"
              value={iterations}
              range={[100, 1e6]}
              logarithmic
              whole
              read={costReader(MOST_COST)}
              onChange={(value) => change({ iterations: value })}
            />
          )}
          <Toggle on={curves} onChange={(on) => change({ curves: on })}>
            curves
          </Toggle>
          {!curves && (
            <NameChoice label="show" names={names} value={shown} onChange={(name) => change({ shown: name })} />
          )}
        </Region>
        {!curves && (
          <Toggle on={isLog} onChange={(logAxis) => session.show({ logAxis })}>
            log axis
          </Toggle>
        )}
        <StudyProgress study={study} resume={resume} />
      </div>
      <Problem
        message={
          isTooLarge
            ? `A sweep can have ${MOST_VALUES} values of each setting, and ${MOST_CELLS} runs in all. This one has ${cells}.`
            : undefined
        }
      />
      {curves ? (
        <>
          <div class="curves">
            {figures.curves
              .filter(
                (_, at) =>
                  [
                    !population?.meaningless.includes("acceptance"),
                    !population?.meaningless.includes("essBulk"),
                    isExact,
                  ][at],
              )
              .map((figure) => (
                <Figure key={figure.title} {...figure} />
              ))}
          </div>
          <p class="hint">A hollow point is from a run with a finding, so its figures may mislead.</p>
        </>
      ) : (
        <div
          class="scrolling grid"
          style={{ "--rows": gridOf(latest.knobs).rows, "--columns": gridOf(latest.knobs).columns }}
        >
          <Figure {...figures.grid} />
        </div>
      )}
      <SweepTable study={study} knobs={latest.knobs} shown={shown} />
    </div>
  );
}

interface KnobProps {
  at: number;
  knob: Knob | undefined;
  offers: Offer[];
  /** How many values a newly chosen knob gets. */
  count: number;
  onChange(knob?: Knob): void;
}

function KnobControl({ at, knob, offers, count, onChange }: KnobProps) {
  const title = knob && offerFor(offers, knob)?.title;
  const choose = (chosen: string) => {
    const offer = offers.find(({ title }) => title === chosen);
    onChange(offer && knobOf(offer, count));
  };
  return offers.length === 0 ? null : (
    <div class="knob">
      <NameChoice
        label={at === 0 ? "vary" : "and"}
        none={at === 0 ? undefined : "nothing else"}
        names={offers.map(({ title }) => title)}
        value={title}
        onChange={choose}
      />
      {knob && (
        <NumberControl
          key={title}
          name={`values of ${title}`}
          caption="over"
          value={knob.values}
          read={readNumbers}
          onChange={(values) => onChange({ ...knob, values: [values].flat() })}
        />
      )}
    </div>
  );
}
