import { useRef } from "preact/hooks";
import { markQuestion, STATUS_WORDS, standing } from "../engine/marks.ts";
import { questionOf, sceneOf } from "../engine/scene.ts";
import { FigureFrame, type Pinner } from "../figures/FigureFrame.tsx";
import type { Part } from "../format/part.ts";
import { Markdown } from "../text/Markdown.tsx";
import { settingsInWords } from "../text/numbers.ts";
import { useDesk } from "../work/context.ts";
import { Assistance } from "./Assistance.tsx";
import { Feedback, Goals } from "./Feedback.tsx";
import { ChoiceInput, CodeInput, FormulaInput, WritingInput } from "./inputs.tsx";

export function PartView({ part }: { part: Part }) {
  const { sheet, work } = useDesk();
  const { status, mark } = standing(sheet, part, work);
  const pinner = useRef<Pinner>(undefined);

  const check = async () => {
    if (part.kind === "experiment") {
      // The figure that was pinned for an earlier check is no evidence for this one.
      work.pins.set(part.figure.id, undefined);
      work.change(part.id, { answer: sceneOf(sheet, part.figure, work).settings });
    }
    if (part.kind === "code" && status === "blank") work.change(part.id, { answer: part.starter });
    const question = questionOf(sheet, part, work);
    if (!question) return;
    const { right } = await markQuestion(question);
    if (right && question.scene) await pinner.current?.(question.scene.settings);
  };

  const canCheck = status !== "blank" || part.kind === "experiment" || part.kind === "code";
  const button = (
    <button type="button" class={status === "right" ? "check" : "check primary"} disabled={!canCheck} onClick={check}>
      {status === "checking" ? "Checking…" : "Check"}
    </button>
  );
  const isOneLine = part.kind === "formula" || part.kind === "number";

  return (
    <section class={`part ${status}`} aria-label={`Part ${part.number}`} id={`part-${part.id}`}>
      <span class="badge" role="img" aria-label={`${part.number}: ${STATUS_WORDS[status]}`}>
        {part.number.match(/[a-z]+$/)}
      </span>
      <Markdown text={part.ask} />
      {isOneLine && (
        <FormulaInput part={part} onEnter={check}>
          {button}
        </FormulaInput>
      )}
      {part.kind === "code" && <CodeInput part={part} error={mark?.error} />}
      {part.kind === "choice" && <ChoiceInput part={part} />}
      {part.kind === "writing" && <WritingInput part={part} />}
      {part.kind === "experiment" && (
        <>
          <FigureFrame figure={part.figure} pinner={pinner} />
          {!mark?.goals && <Goals goals={part.goals.map(({ name }) => ({ text: name }))} />}
        </>
      )}
      {!isOneLine && part.kind !== "writing" && <div class="submit">{button}</div>}
      <div role="status" aria-label="Mark">
        {mark && <Feedback mark={mark} />}
      </div>
      {part.kind === "experiment" && mark && <Submitted part={part} />}
      <Assistance part={part} status={status} />
    </section>
  );
}

/** The mark is for the settings that were checked, so playing on with the figure cannot lose it. */
function Submitted({ part }: { part: Part & { kind: "experiment" } }) {
  const { sheet, work } = useDesk();
  const checked = questionOf(sheet, part, work)?.scene?.settings ?? {};
  const now = sceneOf(sheet, part.figure, work).settings;
  return JSON.stringify(now) === JSON.stringify(checked) ? null : (
    <p class="hint">
      This mark is for {settingsInWords(checked)}.{" "}
      <button type="button" class="quiet" onClick={() => work.change(part.id, { settings: checked })}>
        Go back to those settings
      </button>
    </p>
  );
}
