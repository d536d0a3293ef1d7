import "./table.css";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Table, TableOptions } from "../api/index.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { FileButton } from "../ui/FileButton.tsx";
import { count } from "../ui/format.ts";
import { Message, Problem } from "../ui/Problem.tsx";
import { Preview } from "./Preview.tsx";
import { ReadingControls } from "./ReadingControls.tsx";
import { type Names, namingProblem, renamed } from "./rename.ts";
import type { Outcome, Request } from "./worker.ts";

interface Props {
  file: File | undefined;
  onFile(file: File): void;
  onUse(table: Table, title: string): void;
  onClose(): void;
}

const PASTED = "Pasted table";
/** A text box with more in it than this makes the page slow. */
const MOST_EDITABLE = 50_000;
const MOST_NOTES = 8;

/** The latest outcome, which stays on show while the next is worked out. A new request ends the last one's worker. */
function useOutcome(request: Request | undefined): Outcome & { busy: boolean } {
  const [done, setDone] = useState<{ request?: Request; outcome?: Outcome }>({});
  useEffect(() => {
    if (!request) return;
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const finish = (outcome: Outcome) => {
      worker.terminate();
      setDone({ request, outcome });
    };
    worker.onmessage = ({ data }: MessageEvent<Outcome>) => finish(data);
    worker.onerror = () => finish({ failure: { message: "The table reader stopped, or could not be fetched." } });
    worker.postMessage(request);
    return () => worker.terminate();
  }, [request]);
  return { ...(request && done.outcome), busy: request !== undefined && done.request !== request };
}

export function TableDialog({ file, onFile, onUse, onClose }: Props) {
  const [text, setText] = useState("");
  const [request, setRequest] = useState<Request & { file: File }>();
  const [names, setNames] = useState<Names>(new Map());
  const { table, failure, busy } = useOutcome(request);

  const start = (file: File | undefined, typed = "") => {
    setRequest(file && { file, options: {} });
    setNames(new Map());
    setText(typed);
  };
  useLayoutEffect(() => start(file), [file]);

  const paste = (event: ClipboardEvent) => {
    const [pasted = "", copied] = [event.clipboardData?.getData("text/plain"), event.clipboardData?.files[0]];
    const { target } = event;
    if (
      target instanceof HTMLInputElement ||
      (target instanceof HTMLTextAreaElement && pasted && pasted.length <= MOST_EDITABLE)
    )
      return;
    event.preventDefault();
    // A spreadsheet puts a picture of the cells beside their text.
    if (pasted) start(new File([pasted], PASTED), pasted.length <= MOST_EDITABLE ? pasted : "");
    else if (copied) onFile(copied);
  };
  // Firefox sends a paste to the selection, which need not be in the dialog.
  useLayoutEffect(() => {
    addEventListener("paste", paste);
    return () => removeEventListener("paste", paste);
  });
  const change = (options: TableOptions) => request && setRequest({ ...request, options });
  const options = request?.options ?? {};
  const misnamed = table && namingProblem(table, names);
  const title = request?.file.name ?? "";

  return (
    <Dialog class="table-dialog" label="Read a table" onClose={onClose}>
      <h2>Read a table</h2>
      <div class="ways">
        <div class="target">
          <FileButton onChoose={([file]) => file && onFile(file)}>Choose a file…</FileButton>
          <span class="hint">or drop one anywhere: CSV, TSV, text or xlsx. It is read on this device.</span>
        </div>
        <textarea
          aria-label="Pasted cells"
          placeholder="Or paste cells here"
          spellcheck={false}
          wrap="off"
          value={text}
          onInput={({ currentTarget: { value } }) => start(value.trim() ? new File([value], PASTED) : undefined, value)}
        />
      </div>
      {request && (
        <div aria-busy={busy}>
          <p role="status" class="size">
            <strong>{title}</strong> {busy ? "Reading…" : table && sizeOf(table)}
          </p>
          <ReadingControls reading={table?.reading ?? failure?.reading} options={options} onChange={change} />
          <Problem message={failure?.message ?? misnamed} />
          <p class="fixes">
            {failure?.fixes?.map(({ label, options: fix }) => (
              <button
                type="button"
                key={label}
                onClick={() => change({ ...options, ...fix, kinds: { ...options.kinds, ...fix.kinds } })}
              >
                {label}
              </button>
            ))}
          </p>
          {table && (
            <>
              <Preview
                table={table}
                names={names}
                onRename={(name, to) => setNames(new Map(names).set(name, to))}
                onKind={(name, kind) => change({ ...options, kinds: { ...options.kinds, [name]: kind } })}
              />
              <Notes table={table} />
            </>
          )}
        </div>
      )}
      <div class="closing">
        <button type="button" onClick={onClose}>
          Cancel
        </button>
        <button
          type="button"
          class="primary"
          disabled={busy || !table || misnamed !== undefined}
          onClick={() => {
            onClose();
            if (table) onUse(renamed(table, names), title);
          }}
        >
          Use this table
        </button>
      </div>
    </Dialog>
  );
}

function sizeOf({ lines, columns }: Table): string {
  const several = (number: number, noun: string) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
  return `${several(lines.length, "row")}, ${several(Object.keys(columns).length, "column")}`;
}

function Notes({ table: { notes, skipped } }: { table: Table }) {
  return (
    <>
      <ul class="hint">
        {notes.slice(0, MOST_NOTES).map((note) => (
          <li key={note}>
            <Message text={note} />
          </li>
        ))}
        {notes.length > MOST_NOTES && <li>There are {count(notes.length - MOST_NOTES)} more notes like these.</li>}
      </ul>
      {skipped.length > 0 && (
        <details open={skipped.length <= 3}>
          <summary>Lines that are not data</summary>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls. */}
          <pre tabIndex={0}>{skipped.map(({ line, text }) => `${line}: ${text.slice(0, 200)}`).join("\n")}</pre>
        </details>
      )}
    </>
  );
}
