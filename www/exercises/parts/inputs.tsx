// Where each kind of answer is entered. Every change is saved at once.

import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import type { Place } from "../../ui/code-editor.ts";
import { Editor } from "../../ui/Editor.tsx";
import { Message } from "../../ui/Problem.tsx";
import { useLatest } from "../../worker/use-latest.ts";
import { quick } from "../engine/lanes.ts";
import { answerTo, expressionIn } from "../engine/scene.ts";
import { type ChoicePart, namesIn, type TypedPart, type WritingPart } from "../format/part.ts";
import { Inline, Markdown, Mathematics } from "../text/Markdown.tsx";
import { useDesk } from "../work/context.ts";

function useText(id: string, otherwise = ""): [string, (text: string) => void] {
  const { work } = useDesk();
  const { answer, explained } = work.entry(id);
  return [
    typeof answer === "string" ? answer : otherwise,
    (text) => work.change(id, { answer: text, ...(explained && { peeked: true }) }),
  ];
}

const LONGEST_TYPESET = 2000;

/** How a formula was read, as LaTeX. */
export function useReading(text: string) {
  const key = text.trim() && text.length <= LONGEST_TYPESET ? text : undefined;
  const { value, failure } = useLatest(key, () => quick.run((worker) => worker.call("typeset", expressionIn(text))));
  return key ? { source: value?.join(",\\quad "), failure } : {};
}

export function FormulaInput({
  part,
  onEnter,
  children,
}: {
  part: TypedPart;
  onEnter(): void;
  children: ComponentChildren;
}) {
  const [text, setText] = useText(part.id);
  const { source, failure } = useReading(text);
  const names = namesIn(part);
  const id = useId();
  return (
    <div class="formula-input">
      {part.label && (
        <label for={id}>
          <Inline text={part.label} />
        </label>
      )}
      <input
        id={id}
        type="text"
        aria-label={`Answer to ${part.number}`}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
        onKeyDown={({ key }) => key === "Enter" && onEnter()}
      />
      {children}
      <div class="reading">
        <span class={failure ? "as-read stale" : "as-read"}>
          {source && (
            <>
              <small>read as</small> <Mathematics source={`\\displaystyle ${source}`} />
            </>
          )}
        </span>
        <small>
          {failure ? (
            <Message text={failure.message.replace(/^Line \d+, c/, "C")} />
          ) : names.length > 0 ? (
            <Message text={`You can use ${names.map((name) => `\`${name}\``).join(", ")}. Multiply with \`*\`.`} />
          ) : (
            !text && <Message text="Numbers or expressions, such as `0.25` or `sqrt(2)/pi`." />
          )}
        </small>
      </div>
    </div>
  );
}

export function CodeInput({ part, error }: { part: TypedPart; error: Place | undefined }) {
  const [text, setText] = useText(part.id, part.starter);
  const { value: vocabulary } = useLatest(part.id, () =>
    quick.run((worker) => worker.call("vocabularyOf", part), true),
  );
  return (
    <Editor
      code
      vocabulary={vocabulary}
      label={`Answer to ${part.number}`}
      text={text}
      error={error}
      onChange={setText}
    />
  );
}

export function ChoiceInput({ part }: { part: ChoicePart }) {
  const { work } = useDesk();
  const chosen = (answerTo(part, work) ?? []) as string[];
  const several = part.options.filter(({ right }) => right).length > 1;
  const group = useId();
  // Options are saved as their text, so that reordering them in a revised sheet changes no answer.
  const choose = (option: string, on: boolean) => {
    const kept = part.options.filter(({ text }) => (text === option ? on : several && chosen.includes(text)));
    work.change(part.id, { answer: kept.map(({ text }) => text) });
  };
  return (
    <fieldset class="options" aria-label={`Answer to ${part.number}`}>
      {part.options.map(({ text }) => (
        <label key={text}>
          <input
            type={several ? "checkbox" : "radio"}
            name={group}
            // Typeset mathematics adds nothing to a name, so its source stands in.
            aria-label={text.replaceAll("$", "")}
            checked={chosen.includes(text)}
            onChange={({ currentTarget }) => choose(text, currentTarget.checked)}
          />
          <Inline text={text} />
        </label>
      ))}
    </fieldset>
  );
}

export function WritingInput({ part }: { part: WritingPart }) {
  const [text, setText] = useText(part.id);
  return (
    <div class="writing-input">
      <textarea
        aria-label={`Answer to ${part.number}`}
        rows={5}
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <small>
        Kept for your report, and not marked here. Markdown works, with mathematics between dollar signs:{" "}
        <code>$\sigma^2$</code>.
      </small>
      {/[$*_`#|]/.test(text) && (
        <aside class="aid" aria-label="Preview">
          <h4>As it will appear</h4>
          <Markdown text={text} />
        </aside>
      )}
    </div>
  );
}
