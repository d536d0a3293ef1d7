import "./teach.css";
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { download } from "../../ui/download.ts";
import { FileButton } from "../../ui/FileButton.tsx";
import { Problem } from "../../ui/Problem.tsx";
import { markAll, score } from "../engine/marks.ts";
import type { Sheet } from "../format/sheet.ts";
import { Report } from "../report/Report.tsx";
import { Inline } from "../text/Markdown.tsx";
import { DeskContext } from "../work/context.ts";
import { readWork, type WorkFile } from "../work/file.ts";
import { readSheetFile } from "../work/files.ts";
import { openSheet, SHIPPED } from "../work/place.ts";
import { Work } from "../work/work.ts";
import { marksCsv, remarksOn, type Submission } from "./marks-table.ts";

// These outlive a visit to another part of the page, but nothing of a student's is stored.
const loaded = signal<(Submission & { about: WorkFile["sheet"] })[]>([]);
const sheets = signal(new Map<string, Sheet>());
const refusals = signal<string[]>([]);
const reading = signal<{ sheet: Sheet; work: Work } | undefined>(undefined);

/** Marks never come from the copy of a sheet in a work file, which its student could have altered. */
async function load(files: File[]): Promise<void> {
  refusals.value = [];
  for (const file of files) {
    try {
      if (/\.json$/i.test(file.name)) {
        const read = await readWork(file);
        const { id } = read.sheet;
        if (SHIPPED.has(id) && !sheets.value.has(id))
          sheets.value = new Map(sheets.value).set(id, (await openSheet(id)).sheet);
        loaded.value = [...loaded.value, { file: file.name, about: read.sheet, work: new Work().take(read) }];
      } else {
        const sheet = await readSheetFile(file);
        sheets.value = new Map(sheets.value).set(sheet.id, sheet);
      }
    } catch (error) {
      const { message } = error as Error;
      refusals.value = [...refusals.value, message.startsWith(file.name) ? message : `${file.name}: ${message}`];
    }
  }
}

export function MarksPage() {
  if (reading.value)
    return (
      <main class="report-page read-only">
        <div class="hand-in">
          <button type="button" onClick={() => (reading.value = undefined)}>
            ← Back to the marks
          </button>
        </div>
        <DeskContext value={{ ...reading.value, address: "" }}>
          <Report />
        </DeskContext>
      </main>
    );
  const ids = [...new Set(loaded.value.map(({ about }) => about.id))];
  return (
    <main class="article marks">
      <h2 class="title">Marks</h2>
      <p>
        Choose your students’ work files. Every mark is worked out afresh from their answers, in this browser, and
        nothing is uploaded. For a sheet of your own, choose its Markdown file too.
      </p>
      <p class="tools">
        <FileButton accept=".json,.md,.markdown,.txt" multiple class="primary" onChoose={load}>
          Choose files…
        </FileButton>
        {ids.length > 0 && (
          <button type="button" onClick={() => (loaded.value = [])}>
            Clear
          </button>
        )}
      </p>
      {refusals.value.map((message) => (
        <Problem key={message} message={message} />
      ))}
      {ids.map((id) => {
        const [sheet, submissions] = [sheets.value.get(id), loaded.value.filter(({ about }) => about.id === id)];
        return sheet ? (
          <Table key={id} sheet={sheet} submissions={submissions} />
        ) : (
          <p key={id} class="finding not-mixed" role="alert">
            To mark {submissions.map(({ file }) => file).join(", ")}, choose your own file of the sheet “
            {submissions[0]?.about.title || id}”.
          </p>
        );
      })}
    </main>
  );
}

function Table({ sheet, submissions }: { sheet: Sheet; submissions: Submission[] }) {
  useEffect(() => {
    for (const { work } of submissions) void markAll(sheet, work);
  }, [sheet, submissions.length]);
  const sorted = submissions.toSorted((a, b) => a.work.name.localeCompare(b.work.name));
  const totals = sorted.map(({ work }) => score(sheet, sheet.parts.values(), work));
  const checking = totals.reduce((sum, { checking }) => sum + checking, 0);
  const save = () => download(new Blob([marksCsv(sheet, sorted)], { type: "text/csv" }), `${sheet.id}-marks.csv`);
  return (
    <section>
      <h3>
        <Inline text={sheet.title} />
      </h3>
      <div class="scroller">
        <table aria-label="Marks">
          <thead>
            <tr>
              <th scope="col">Name</th>
              {sheet.exercises.map(({ number }, at) => (
                <th key={at} scope="col">
                  {number}
                </th>
              ))}
              <th scope="col">Total of {totals[0]?.possible}</th>
              <th scope="col">Written of {totals[0]?.writable}</th>
              <th scope="col">Remarks</th>
            </tr>
          </thead>
          <tbody>
            {sorted.map((submission, at) => {
              const { work, file } = submission;
              return (
                <tr key={at}>
                  <th scope="row">
                    <button
                      type="button"
                      class="quiet"
                      title={`Read ${file}`}
                      onClick={() => (reading.value = { sheet, work })}
                    >
                      {work.name || file}
                    </button>
                  </th>
                  {sheet.exercises.map(({ parts }, column) => {
                    const { points, checking } = score(sheet, parts, work);
                    return <td key={column}>{checking > 0 ? "…" : points}</td>;
                  })}
                  <td>
                    <b>{totals[at]?.checking ? "…" : totals[at]?.points}</b>
                  </td>
                  <td>{totals[at]?.written}</td>
                  <td>{remarksOn(sheet, submission, sorted).join(". ")}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <p class="tools">
        <button type="button" disabled={checking > 0} onClick={save}>
          Save as CSV
        </button>
        <small role="status">
          {checking > 0
            ? `Marking: ${checking} answers to go…`
            : "The CSV has a column for each part. Click a name to read that report."}
        </small>
      </p>
    </section>
  );
}
