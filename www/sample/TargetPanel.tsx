import type { ComponentChildren } from "preact";
import { isBounded, scaleOf } from "../api/unknown.ts";
import { Editor } from "../ui/Editor.tsx";
import { Problem } from "../ui/Problem.tsx";
import { Formulas } from "../ui/Tex.tsx";
import { typeTarget } from "./choose-model.ts";
import { DataCard } from "./DataCard.tsx";
import { PresetChoice } from "./PresetChoice.tsx";
import { Sliders } from "./Sliders.tsx";
import type { Session } from "./session.ts";
import { TrainedCard } from "./TrainedCard.tsx";

/** More would push the sampler out of sight. */
const MOST_OPEN_FORMULAS = 5;

/** `children` are the ways to open a file, which a page has only once. */
export function TargetPanel({ session, children }: { session: Session; children?: ComponentChildren }) {
  const text = session.text.value;
  const { target } = session.experiment.value;
  const { sliders = [], formulas = [], unknowns = [] } = session.running.value?.target ?? {};
  const { text: error, sliders: sliderError } = session.problems.value;
  const scales = unknowns.filter(isBounded).map((unknown) => `${unknown.name} on a ${scaleOf(unknown)} scale`);

  return (
    <section aria-label="Target settings">
      <div class="heading">
        <h2>Target</h2>
        <PresetChoice session={session} />
      </div>
      {typeof target === "string" ? (
        <Editor label="Target" text={text} error={error} onChange={(typed) => typeTarget(session, typed)} />
      ) : (
        <TrainedCard target={target} />
      )}
      <Problem message={error?.message} />
      {error && <p class="hint">The last good version keeps running.</p>}
      <DataCard session={session} />
      {children}
      {formulas.length > MOST_OPEN_FORMULAS ? (
        <details>
          <summary>As mathematics</summary>
          <Formulas lines={formulas} display />
        </details>
      ) : (
        <Formulas lines={formulas} display />
      )}
      <Sliders session={session} sliders={sliders} />
      <Problem message={sliderError?.message} />
      {scales.length > 0 && session.experiment.value.sampler.kind !== "gibbs" && (
        <p class="hint">
          The sampler moves {scales.slice(0, 3).join(", ")}
          {scales.length > 3 && " and so on"}, with the Jacobian. Steps are on that scale; plots and draws are on yours.
        </p>
      )}
    </section>
  );
}
