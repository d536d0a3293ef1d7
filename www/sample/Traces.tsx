import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { Plot } from "../plots/Plot.tsx";
import type { Surface } from "../plots/surface.ts";
import { drawAutocorrelation, drawTrace } from "../plots/trace.ts";
import { Toggle } from "../ui/Toggle.tsx";
import { NAMED_CHAINS } from "./protocol.ts";
import type { Session } from "./session.ts";

export function Traces({ session }: { session: Session }) {
  const { player } = session;
  const names = session.running.value?.target.unknowns.slice(0, 2).map(({ name }) => name) ?? [];
  const wholeTrace = useComputed(() => session.view.value.wholeTrace).value;
  const plots = useMemo(
    () => ({
      traces: names.map((name, axis) => ({
        title: `Trace of ${name}`,
        drawing(surface: Surface) {
          const [frame, home] = [player.frame.value, player.backdrop.value?.home[axis]];
          if (frame && home) drawTrace(surface, name, frame.traces[axis], home, frame.progress.warmup);
        },
      })),
      autocorrelation: (surface: Surface) =>
        drawAutocorrelation(surface, names, player.figures.value?.autocorrelations ?? []),
    }),
    [player, names.join()],
  );
  return (
    <>
      <section class="traces" aria-label="Traces">
        <div class="heading">
          <h2>
            Trace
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
      <section class="autocorrelation">
        <div class="heading">
          <h2>
            Autocorrelation<small> of recent draws</small>
          </h2>
        </div>
        <Plot title="Autocorrelation" drawing={plots.autocorrelation} />
      </section>
    </>
  );
}
