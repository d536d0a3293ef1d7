import { Editor } from "../ui/Editor.tsx";
import type { Entries } from "../ui/Examples.tsx";
import { Problem } from "../ui/Problem.tsx";
import { CODE_ENTRIES, Reference } from "../ui/Reference.tsx";
import type { OwnField, Session } from "./session.ts";

const STEP_ENTRIES: Entries = [
  ["x", "One chain’s point, in standardised units. Its value at the end is the next point."],
  ["logp(v)  grad(v)", "f at v, and its gradient."],
  ["epsilon  mu  sigma", "The settings ε, μ and σ."],
  ...CODE_ENTRIES,
];
const LOSS_ENTRIES: Entries = [
  ["f_data", "The vector of f at a batch of data."],
  ["f_model", "The vector of f at the model’s samples."],
  ["penalty", "The setting α, which acts only if you use it."],
  ["mean(v)  sum(v)", "Also log_sum_exp, exp, log, max and ifelse."],
  ["a = …  g(u) = …", "Values and functions of your own, above the last line."],
];

const PARTS = {
  code: { noun: "step", entries: STEP_ENTRIES, note: "The code is one step, and runs K times for each chain." },
  loss: {
    noun: "loss",
    entries: LOSS_ENTRIES,
    note: "The loss is differentiated for you, with the samples held fixed.",
  },
};

/** The student's own sampler step or loss, or the offer of one. */
export function OwnPart({ session, field }: { session: Session; field: OwnField }) {
  const { noun, entries, note } = PARTS[field];
  const { starter = "", vocabulary } = session.options.value?.[field] ?? {};
  const draft = session.drafts.value[field];
  const text = draft?.text ?? session.running.value?.training[field] ?? undefined;
  if (text === undefined) {
    return (
      <p class="code-actions">
        <button type="button" onClick={() => session.write(field, session.putAside[field] ?? starter)}>
          Write your own {noun}
        </button>
      </p>
    );
  }
  const putAside = () => {
    session.putAside[field] = text;
    session.write(field, undefined);
  };
  return (
    <>
      <Editor
        code
        label={`Your ${noun}`}
        text={text}
        error={draft?.failure}
        vocabulary={vocabulary}
        onChange={(typed) => session.write(field, typed)}
      />
      <Problem message={draft?.failure?.message} />
      <p class="hint">
        {draft?.failure ? "The last good version keeps training." : note}{" "}
        <button type="button" class="quiet" onClick={putAside}>
          Use the built-in {noun}
        </button>
      </p>
      <Reference entries={entries} />
    </>
  );
}
