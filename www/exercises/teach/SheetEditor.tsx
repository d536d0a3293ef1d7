import "./teach.css";
import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { download } from "../../ui/download.ts";
import { FileButton } from "../../ui/FileButton.tsx";
import { Message, Problem } from "../../ui/Problem.tsx";
import { useLatest } from "../../worker/use-latest.ts";
import { modelWork } from "../engine/scene.ts";
import { SheetError } from "../format/blocks.ts";
import { MOST_CHARACTERS, readSheet, type Sheet } from "../format/sheet.ts";
import { Article } from "../parts/Article.tsx";
import { DeskContext } from "../work/context.ts";
import { addressOf, openSheet, SHIPPED } from "../work/place.ts";
import { hasUnsavedWork } from "../work/shelf.ts";
import { Work } from "../work/work.ts";
import { Audit } from "./Audit.tsx";
import { drafts, earlierDrafts, replaceDraft } from "./draft.ts";
import example from "./example.md?raw";
import { Sharing } from "./Sharing.tsx";

const TYPING_MILLISECONDS = 300;

function read(text: string): { sheet?: Sheet; problems: SheetError[] } {
  try {
    const sheet = readSheet(text);
    return { sheet, problems: sheet.problems };
  } catch (problem) {
    if (!(problem instanceof SheetError)) throw problem;
    return { problems: [problem] };
  }
}

export function SheetEditor() {
  const text = drafts.get("text") ?? example;
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [text]);
  const { sheet, problems } = useMemo(() => read(settled), [settled]);
  const { value: address = "" } = useLatest(settled, () => addressOf(settled));
  const work = useMemo(() => new Work(), []);
  const desk = useMemo(() => sheet && { sheet, work, address }, [sheet, work, address]);
  const [area, refusal] = [useRef<HTMLTextAreaElement>(null), useSignal<string | undefined>(undefined)];

  const preview = useRef<HTMLElement>(null);

  const earlier = earlierDrafts();
  const startFrom = async (choice: string) => {
    const draft = earlier.find(({ key }) => key === choice);
    if (draft) return replaceDraft(draft.text, draft.key);
    if (choice === "example") return replaceDraft(example);
    // With its own id, the copy does not share students' work with the original.
    replaceDraft((await openSheet(choice)).sheet.text.replace("{sheet} ", "{sheet} my-"));
  };
  const open = async ([file]: File[]) => {
    refusal.value = file && file.size > 4 * MOST_CHARACTERS ? `${file.name} is too large to be a sheet.` : undefined;
    if (file && !refusal.value) replaceDraft(await file.text());
  };
  const goTo = (line: number) => {
    const element = area.current as HTMLTextAreaElement;
    const lines = element.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((length, one) => length + one.length + 1, 0);
    // A text area scrolls to its cursor only on taking the focus.
    element.blur();
    element.setSelectionRange(start, start);
    element.focus();
    element.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  };
  const follow = ({ value, selectionStart }: HTMLTextAreaElement) => {
    const id = [...value.slice(0, selectionStart).matchAll(/^`+\{\w+\} *(\S+)/gm)].at(-1)?.[1];
    const block = document.getElementById(`part-${id}`) ?? document.getElementById(`figure-${id}`);
    preview.current?.scrollTo({ top: (block?.offsetTop ?? 0) - 40, behavior: "smooth" });
  };
  const fillIn = (filled: Sheet) => {
    for (const id of filled.parts.keys()) work.change(id, modelWork(filled).entry(id));
  };

  return (
    <main class="writer">
      <section class="source" aria-label="Editor">
        <div class="tools">
          <select
            aria-label="Start from"
            value=""
            onChange={({ currentTarget }) => {
              void startFrom(currentTarget.value);
              currentTarget.value = "";
            }}
          >
            <option value="" hidden>
              Start from…
            </option>
            <option value="example">The short example</option>
            {[...SHIPPED.keys()].map((id) => (
              <option key={id}>{id}</option>
            ))}
            {earlier.length > 0 && (
              <optgroup label="Your earlier drafts">
                {earlier.map(({ key, title }) => (
                  <option key={key} value={key}>
                    {title}
                  </option>
                ))}
              </optgroup>
            )}
          </select>
          <FileButton accept=".md,.markdown,.txt" onChoose={open}>
            Edit a file…
          </FileButton>
          <button
            type="button"
            onClick={() => download(new Blob([text], { type: "text/markdown" }), `${sheet?.id ?? "sheet"}.md`)}
          >
            Save the sheet
          </button>
          <button type="button" disabled={!sheet} onClick={() => sheet && fillIn(sheet)}>
            Fill in the answers
          </button>
          {sheet && <Sharing sheet={sheet} address={address} />}
        </div>
        <Problem
          message={
            refusal.value ??
            (hasUnsavedWork.value ? "This browser cannot store the draft. Save it as a file." : undefined)
          }
        />
        {earlier[0] && (
          <p class="hint" role="status">
            Your earlier draft “{earlier[0].title}” is kept, under <b>Start from…</b>
          </p>
        )}
        <textarea
          ref={area}
          aria-label="Sheet"
          onClick={({ currentTarget }) => follow(currentTarget)}
          spellcheck={false}
          value={text}
          onInput={({ currentTarget }) => drafts.set("text", currentTarget.value)}
        />
        <div class="verdict">
          <ul aria-label="Errors">
            {problems.map(({ line, message }) => (
              <li key={line}>
                <button type="button" class="quiet" onClick={() => goTo(line)}>
                  Line {line}
                </button>{" "}
                <Message text={message} />
              </li>
            ))}
          </ul>
          {sheet && <Audit key={settled} sheet={sheet} goTo={goTo} />}
        </div>
      </section>
      <section ref={preview} class="preview" aria-label="Preview">
        {desk && (
          <DeskContext value={desk}>
            <Article key={desk.sheet.id} />
          </DeskContext>
        )}
      </section>
    </main>
  );
}
