import { useSignal } from "@preact/signals";
import type { Status } from "../engine/marks.ts";
import type { Part } from "../format/part.ts";
import type { Settings } from "../format/values.ts";
import { Inline, Markdown } from "../text/Markdown.tsx";
import { settingsInWords } from "../text/numbers.ts";
import { useDesk } from "../work/context.ts";

/** Hints, one at a time, and the explanation. */
export function Assistance({ part, status }: { part: Part; status: Status }) {
  const { work } = useDesk();
  const { hints = 0, explained, peeked } = work.entry(part.id);
  const isAsking = useSignal(false);
  const isWriting = part.kind === "writing";
  const isEarned = status === "right" || status === "written";
  const isOpen = status === "right" || explained;
  const hasExplanation = Boolean(part.explanation) || (!isWriting && status !== "right");
  const open = () => {
    work.change(part.id, { explained: true, peeked: peeked || !isEarned || undefined });
    isAsking.value = false;
  };

  return (
    <>
      {status !== "right" &&
        part.hints.slice(0, hints).map((hint, at) => (
          <aside key={at} class="aid" aria-label={`Hint ${at + 1}`}>
            <h4>Hint{part.hints.length > 1 && ` ${at + 1} of ${part.hints.length}`}</h4>
            <Markdown text={hint} />
          </aside>
        ))}
      {isOpen && hasExplanation && (
        <aside class="aid explanation" aria-label="Explanation">
          <h4>{isWriting ? "One good answer" : "Explanation"}</h4>
          <ModelAnswer part={part} isRight={status === "right"} />
          {part.explanation && <Markdown text={part.explanation} />}
          {isWriting && !peeked && (
            <small>If you change your answer now, the report will say that you had read this.</small>
          )}
        </aside>
      )}
      {!isOpen && (
        <p class="offers">
          {hints < part.hints.length && (
            <button type="button" class="quiet" onClick={() => work.change(part.id, { hints: hints + 1 })}>
              {hints === 0 ? "Hint" : "Another hint"}
            </button>
          )}
          {isAsking.value ? (
            <span>
              Your report will say that you opened it before answering.{" "}
              <button type="button" class="quiet" onClick={open}>
                Open it
              </button>{" "}
              <button type="button" class="quiet" onClick={() => (isAsking.value = false)}>
                Not yet
              </button>
            </span>
          ) : (
            hasExplanation && (
              <button type="button" class="quiet" onClick={isEarned ? open : () => (isAsking.value = true)}>
                {isWriting ? "Show a good answer" : "Show the explanation"}
              </button>
            )
          )}
        </p>
      )}
    </>
  );
}

/** After a right answer, only code is worth comparing. */
function ModelAnswer({ part, isRight }: { part: Part; isRight: boolean }) {
  const answer = part.examples[0]?.answer;
  if (part.kind === "code") return <pre>{String(answer)}</pre>;
  if (isRight || answer === undefined) return null;
  if (Array.isArray(answer))
    return answer.map((text) => (
      <p key={text}>
        ✓ <Inline text={text} />
      </p>
    ));
  return (
    <p>
      <code>{typeof answer === "string" ? answer : settingsInWords(answer as Settings)}</code>
    </p>
  );
}
