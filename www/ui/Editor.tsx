import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Noted, Vocabulary } from "../api/index.ts";
import type { CodeEditor, Place } from "./code-editor.ts";
import { NOT_FETCHED } from "./lazy.tsx";
import { Problem } from "./Problem.tsx";

interface Props {
  label: string;
  text: string;
  /** Underlined. */
  error: Place | undefined;
  onChange(text: string): void;
  /** Adds line numbers, indentation and completion. */
  code?: boolean;
  /** For code: what completion offers besides the names in the text. */
  vocabulary?: Vocabulary;
  /** For code: shown beside their lines. */
  values?: readonly Noted[];
}

/** The text shows at once, and becomes editable when the editor has loaded. */
export function Editor(props: Props) {
  const { label, text, error, code = false, values } = props;
  const parent = useRef<HTMLDivElement>(null);
  const loaded = useSignal<{ editor: CodeEditor; extras?: typeof import("./code-extensions.ts") } | undefined>(
    undefined,
  );
  const problem = useSignal<string | undefined>(undefined);
  const latest = useRef(props);
  latest.current = props;

  useEffect(() => {
    const loading = Promise.all([import("./code-editor.ts"), code ? import("./code-extensions.ts") : undefined]).then(
      ([{ CodeEditor }, extras]) => {
        // A locked text stays plain text.
        if (!parent.current || parent.current.closest("fieldset:disabled")) return;
        const onChange = (typed: string) => latest.current.onChange(typed);
        const extension = extras?.forCode(() => latest.current.vocabulary);
        loaded.value = {
          editor: new CodeEditor(parent.current, label, latest.current.text, onChange, extension),
          extras,
        };
      },
      () => (problem.value = NOT_FETCHED),
    );
    return () => void loading.then(() => loaded.peek()?.editor.destroy());
  }, [label, code, loaded, problem]);
  const { editor, extras } = loaded.value ?? {};
  useLayoutEffect(() => editor?.show(text), [editor, text]);
  useLayoutEffect(() => editor?.underline(error), [editor, error]);
  useLayoutEffect(() => extras && editor?.apply(extras.showValues(values ?? [])), [editor, extras, values]);

  return (
    <div class={["editor", code && "code", error && "invalid"].filter(Boolean).join(" ")}>
      <div ref={parent} />
      {!editor && <pre>{text}</pre>}
      <Problem message={problem.value} />
    </div>
  );
}
