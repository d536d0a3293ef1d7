import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { MEANINGS } from "../diagnostics/meanings.ts";
import { describeEnergy, drawEnergy } from "../plots/energy.ts";
import { Plot } from "../plots/Plot.tsx";
import type { Surface } from "../plots/surface.ts";
import { describeAutocorrelation, describeTrace, drawAutocorrelation, drawTrace } from "../plots/trace.ts";
import { Term } from "../ui/Term.tsx";
import { Toggle } from "../ui/Toggle.tsx";
import { CoursePlot } from "./CoursePlot.tsx";
import { populationOf } from "./population.ts";
import { NAMED_CHAINS } from "./protocol.ts";
import type { Session } from "./session.ts";
import { usePlottedNames } from "./use-plotted-names.ts";

export function Traces({ session }: { session: Session }) {
  const { player } = session;
  const names = usePlottedNames(session);
  const hasEnergies = useComputed(() => Boolean(player.story.value?.energies.length)).value;
  const wholeTrace = useComputed(() => session.view.value.wholeTrace).value;
  const plots = useMemo(
    () => ({
      traces: names.map((name, axis) => ({
        title: `Trace of ${name}`,
        drawing(surface: Surface) {
          const [frame, home] = [player.frame.value, player.backdrop.value?.home[axis]];
          if (frame && home) drawTrace(surface, name, frame.traces[axis], home, frame.progress.warmup);
        },
        describe() {
          const frame = player.frame.value;
          return frame && describeTrace(name, frame.traces[axis], frame.progress.warmup);
        },
      })),
      energy: (surface: Surface) => drawEnergy(surface, player.story.value?.energies ?? []),
      autocorrelation: (surface: Surface) =>
        drawAutocorrelation(surface, names, player.figures.value?.autocorrelations ?? []),
    }),
    [player, names.join()],
  );
  // A particle's past is not from the target.
  if (populationOf(session)) return <CoursePlot session={session} />;
  return (
    <>
      <section class="traces" aria-label="Traces">
        <div class="heading">
          <h2>
            <Term meaning={MEANINGS.trace}>Trace</Term>
            {(session.running.value?.experiment.chains ?? 0) > NAMED_CHAINS && <small> of {NAMED_CHAINS} chains</small>}
          </h2>
          <Toggle on={wholeTrace} onChange={(on) => session.show({ wholeTrace: on })}>
            whole run
          </Toggle>
        </div>
        {plots.traces.map((plot) => (
          <Plot key={plot.title} {...plot} />
        ))}
      </section>
      {hasEnergies && (
        <section>
          <div class="heading">
            <h2>
              <Term meaning={MEANINGS.energy}>Energy</Term>
              <small> along this trajectory</small>
            </h2>
          </div>
          <Plot
            title="Energy"
            drawing={plots.energy}
            describe={() => describeEnergy(player.story.value?.energies ?? [])}
          />
        </section>
      )}
      <section class="autocorrelation">
        <div class="heading">
          <h2>
            <Term meaning={MEANINGS.autocorrelation}>Autocorrelation</Term>
            <small> of recent draws</small>
          </h2>
        </div>
        <Plot
          title="Autocorrelation"
          drawing={plots.autocorrelation}
          describe={() => describeAutocorrelation(names, player.figures.value?.autocorrelations ?? [])}
        />
      </section>
    </>
  );
}
