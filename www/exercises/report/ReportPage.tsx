import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { download } from "../../ui/download.ts";
import { Problem } from "../../ui/Problem.tsx";
import { markAll, standing } from "../engine/marks.ts";
import { useDesk } from "../work/context.ts";
import { fileName, saveWork } from "../work/files.ts";
import { hrefOf } from "../work/place.ts";
import { Report } from "./Report.tsx";
import { standAlone } from "./stand-alone.ts";

export function ReportPage() {
  const desk = useDesk();
  const { sheet, work, address } = desk;
  const page = useRef<HTMLElement>(null);
  const problem = useSignal<string | undefined>(undefined);
  // Answers that were never checked are marked too, as are those that another tab changes meanwhile.
  const unmarked = [...sheet.parts.values()].map((part) => standing(sheet, part, work));
  const hasNew = unmarked.some(({ status, mark }) => status === "unchecked" && !mark);
  useEffect(() => void (hasNew && markAll(sheet, work)), [sheet, work, hasNew]);
  const waiting = unmarked.filter(({ status }) => status === "checking").length;

  const save = async () => {
    try {
      const html = await standAlone(page.current?.querySelector(".report") as Element, `${sheet.title}: ${work.name}`);
      download(new Blob([html], { type: "text/html" }), fileName(desk, "report.html"));
      problem.value = undefined;
    } catch {
      problem.value = "The report’s fonts could not be fetched. Check the connection, and try again.";
    }
  };
  return (
    <main class="report-page" ref={page}>
      <div class="hand-in">
        <a href={hrefOf(address)}>← Back to the sheet</a>
        <label>
          Your name
          <input
            type="text"
            autocomplete="name"
            value={work.name}
            onInput={({ currentTarget }) => (work.name = currentTarget.value)}
          />
        </label>
        <button type="button" class="primary" disabled={hasNew || waiting > 0} onClick={() => print()}>
          Print, or save as PDF
        </button>
        <button type="button" disabled={hasNew || waiting > 0} onClick={save}>
          Save as HTML
        </button>
        <button type="button" onClick={() => saveWork(desk)}>
          Save the work file
        </button>
        <p class="hint" role="status">
          {waiting > 0
            ? `Working out the marks: ${waiting} to go…`
            : "The report is for reading. The work file lets your instructor recompute the marks, so hand in whichever they ask for."}
        </p>
        <Problem message={problem.value} />
      </div>
      <Report />
    </main>
  );
}
