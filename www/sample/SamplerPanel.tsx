import { useComputed } from "@preact/signals";
import type { SamplerChoice } from "../api/index.ts";
import { lazy } from "../ui/lazy.tsx";
import { Problem } from "../ui/Problem.tsx";
import { Formulas } from "../ui/Tex.tsx";
import { codeOf } from "./code/code-of.ts";
import { OpenAsCode } from "./code/OpenAsCode.tsx";
import { chainsFor, paceFor } from "./population.ts";
import { KindChoice, SettingControls } from "./SamplerFields.tsx";
import { SamplerNotes } from "./SamplerNotes.tsx";
import type { Session } from "./session.ts";

const CodePanel = lazy(async () => (await import("./code/CodePanel.tsx")).CodePanel);
const CheckPanel = lazy(async () => (await import("./check/CheckPanel.tsx")).CheckPanel);

export function SamplerPanel({ session }: { session: Session }) {
  const choice = session.experiment.value.sampler;
  const sampler = session.samplers.value.find(({ kind }) => kind === choice.kind);
  // As text, so that the controls are rebuilt only when tuning has changed something.
  const tuned = useComputed(() => JSON.stringify(session.player.figures.value?.summary.tuned ?? {})).value;
  if (!sampler) return null;
  const onChange = (next: SamplerChoice, key: string) =>
    session.change(
      "sampler",
      key,
      { sampler: next, ...chainsFor(session.samplers.value, session.experiment.value, next.kind) },
      paceFor(session, next.kind),
    );
  return (
    <section aria-label="Sampler settings">
      <div class="heading">
        <h2>Sampler</h2>
        <KindChoice label="Sampler" session={session} choice={choice} onChange={onChange} />
      </div>
      <SamplerNotes sampler={sampler} isOwn={Boolean(codeOf(choice)?.trim())} />
      <Formulas lines={sampler.update} />
      <SettingControls session={session} choice={choice} tuned={JSON.parse(tuned)} onChange={onChange} />
      {codeOf(choice) === undefined ? (
        <OpenAsCode session={session} />
      ) : (
        <CodePanel session={session}>
          <CheckPanel session={session} />
        </CodePanel>
      )}
      <Problem message={session.problems.value.sampler?.message} />
    </section>
  );
}
