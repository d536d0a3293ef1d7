import "./envelope.css";
import { type ReadonlySignal, useComputed, useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Range } from "../../api/index.ts";
import { Plot } from "../../plots/Plot.tsx";
import type { Surface } from "../../plots/surface.ts";
import { percent, plain } from "../../ui/format.ts";
import { NumberControl } from "../../ui/NumberControl.tsx";
import type { EnvelopeFrame } from "../protocol.ts";
import { describeAcceptance, describeEnvelope } from "./describe.ts";
import { drawAcceptance, drawEnvelope, valueAt } from "./figures.ts";
import { stateIn, tidy } from "./state.ts";

interface Props {
  view: ReadonlySignal<EnvelopeFrame | undefined>;
  /** The unknown, if there is only one. With two, the plots run along p/Mq. */
  name: string | undefined;
  state: number | undefined;
  onMove(state: number): void;
}

export function EnvelopePlots({ view, name, state, onMove }: Props) {
  const size = useSignal({ width: 0, height: 0 });
  const [from, to] = [useComputed(() => view.value?.range[0] ?? 0), useComputed(() => view.value?.range[1] ?? 1)];
  const range: Range = [from.value, to.value];
  const drawings = useMemo(
    () => ({
      envelope: (surface: Surface) => view.value && drawEnvelope(surface, view.value, name),
      acceptance: (surface: Surface) => view.value && drawAcceptance(surface, view.value, name),
    }),
    [view, name],
  );
  const moveTo = ({ offsetX: pixel }: MouseEvent) => {
    onMove(Math.max(from.value, Math.min(to.value, tidy(valueAt(pixel, size.value, range), range))));
  };
  const drag = (event: PointerEvent & { currentTarget: HTMLElement }) => {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    // A finger that has only just landed may be about to scroll the page.
    if (event.type === "pointermove" || event.pointerType !== "touch") moveTo(event);
  };
  const bound = useComputed(() => view.value?.bound ?? Number.NaN).value;
  const rejection = useComputed(() =>
    Number.isFinite(view.value?.bound) ? percent(view.value?.rejectionRate ?? 0) : "nothing",
  );
  const isIdle = useComputed(() => Number.isNaN(view.value?.metropolisRate));
  const metropolis = useComputed(() => percent(view.value?.metropolisRate ?? 0));

  return (
    <section class="envelope" aria-label="Envelope and acceptance">
      <div>
        <h2>
          Envelope{" "}
          <small>{Number.isFinite(bound) ? `M = ${plain(Number(bound.toPrecision(5)))}` : "there is none"}</small>
        </h2>
        <Plot
          title="Envelope"
          drawing={drawings.envelope}
          describe={() => view.value && describeEnvelope(view.value, name)}
        />
        <p class="hint" hidden={isIdle}>
          From the same proposals, rejection accepts{" "}
          <output aria-live="off" aria-label="Rejection’s rate">
            {rejection}
          </output>{" "}
          and Metropolis–Hastings{" "}
          <output aria-live="off" aria-label="Metropolis–Hastings’ rate">
            {metropolis}
          </output>
          .
        </p>
      </div>
      <div>
        <h2>
          Chance of acceptance <small>drag the state</small>
        </h2>
        <Plot
          title="Chance of acceptance"
          drawing={drawings.acceptance}
          size={size}
          describe={() => view.value && describeAcceptance(view.value, name)}
        >
          <div class="track" onPointerDown={drag} onPointerMove={drag} onPointerUp={moveTo} />
        </Plot>
        <NumberControl
          name={name ? `state ${name}` : "state’s p/Mq"}
          value={stateIn(range, state)}
          range={range}
          onChange={onMove}
        />
      </div>
    </section>
  );
}
