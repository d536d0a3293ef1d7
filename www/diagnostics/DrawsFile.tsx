import { computed, signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import type { DrawsSummary, DrawsTable } from "../api/index.ts";
import { count } from "../ui/format.ts";
import { Problem } from "../ui/Problem.tsx";
import { explained, INTERRUPTED, Remote } from "../worker/remote.ts";
import type { Failure } from "../worker/serve.ts";
import { DiagnosticsPanel } from "./DiagnosticsPanel.tsx";
import { FindingNote } from "./FindingNote.tsx";
import type { Focus, Inspected, Inspection } from "./inspection.ts";
import { PairsPanel } from "./PairsPanel.tsx";
import type { DrawsWorker } from "./worker.ts";

function open(table: DrawsTable) {
  const worker = new Remote<DrawsWorker>(
    () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name: "file" }),
  );
  const [summary, problem] = [signal<DrawsSummary | undefined>(undefined), signal<string | undefined>(undefined)];
  const fail = (failure: Failure) => (problem.value = explained(failure, "Open the file again.").message);
  const opened = worker.call("open", table).then((found) => (summary.value = found));
  const inspected = (plots: Focus["plots"]): Inspected => {
    const [focus, inspection] = [signal<Focus>({ plots }), signal<Inspection | undefined>(undefined)];
    const refocus = (change: Partial<Focus>) => {
      focus.value = { ...focus.peek(), ...change };
      opened.then(async () => (inspection.value = await worker.call("inspect", focus.peek()))).catch(fail);
    };
    refocus({});
    return { summary, focus, inspection, refocus };
  };
  const hasPairs = computed(() => summary.value && table.names.length > 1);
  return { worker, summary, problem, hasPairs, rows: inspected("Diagnostics"), pairs: inspected("Pairs") };
}

/** The diagnostics of draws that were made elsewhere. */
export function DrawsFile({ title, table, divergences }: { title: string; table: DrawsTable; divergences: number }) {
  const { worker, summary, problem, hasPairs, rows, pairs } = useMemo(() => open(table), [table]);
  useEffect(() => () => worker.abandon(INTERRUPTED), [worker]);
  if (problem.value) return <Problem message={problem.value} />;
  if (!summary.value) return <p role="status">Diagnosing {title}…</p>;
  const { chains, draws, leftOut, findings } = summary.value;
  return (
    <>
      <p role="status">
        <strong>{title}</strong>: {count(draws)} draws in {count(chains)} chain{chains > 1 && "s"}.{" "}
        {leftOut > 0 && `${count(leftOut)} later rows are left out, so that every chain is as long as the shortest. `}
        <span class="hint">They stay on this device, and are not in the link.</span>
      </p>
      {divergences > 0 && (
        <FindingNote
          finding={{
            kind: "diverged",
            message: `The file marks ${count(divergences)} of its draws as divergent, so part of the target may be missing.`,
          }}
        />
      )}
      {findings.map((finding) => (
        <FindingNote key={finding.kind} finding={finding} />
      ))}
      <DiagnosticsPanel inspected={rows} />
      {hasPairs.value && <PairsPanel inspected={pairs} />}
    </>
  );
}
