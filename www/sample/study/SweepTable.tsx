import { useState } from "preact/hooks";
import { evidenceOf, MOMENTS, meaningful } from "../../diagnostics/columns.ts";
import { FINDING_TITLES } from "../../diagnostics/FindingNote.tsx";
import { MEANINGS } from "../../diagnostics/meanings.ts";
import { percent, plain, roughly } from "../../ui/format.ts";
import { Problem } from "../../ui/Problem.tsx";
import { Term } from "../../ui/Term.tsx";
import { efficiencyOf } from "./pictures.ts";
import type { Study } from "./study.ts";
import type { Sweep } from "./sweep-figures.ts";
import type { Outcome } from "./trial.ts";

/** The numbers behind a sweep's plots, and why any run was refused. */
export function SweepTable({ study, knobs, shown }: { study: Study } & Omit<Sweep, "results">) {
  const [isOpen, setOpen] = useState(false);
  const results = study.results.value;
  const across = knobs[0]?.values.length ?? 1;
  const summary = results.find(({ outcome }) => outcome)?.outcome?.summary;
  const all: { figure?: string; title: string; meaning: string; write(outcome: Outcome): string }[] = [
    ...MOMENTS.map(({ figure, title, meaning, write }) => ({
      figure,
      title: figure ? title : `${title} of ${shown}`,
      meaning,
      write: ({ summary: { variables } }: Outcome) => (variables[shown] ? write(variables[shown], []) : "–"),
    })),
    {
      figure: "acceptance",
      title: "acceptance",
      meaning: MEANINGS.acceptance,
      write: ({ summary }) => percent(summary.acceptance),
    },
    {
      figure: "essBulk",
      title: "ESS per 1,000",
      meaning: MEANINGS.efficiency,
      write: (one) => roughly(efficiencyOf(one)),
    },
  ];
  if (summary?.logEvidence !== undefined)
    all.push({ title: "log evidence", meaning: MEANINGS.evidence, write: ({ summary }) => evidenceOf(summary) });
  const columns = meaningful(all, summary ?? {});
  return (
    <>
      <Problem message={results.find(({ problem }) => problem)?.problem} />
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>The numbers</summary>
        <div class="scrolling">
          <table class="numbers" aria-label="Sweep">
            <thead>
              <tr>
                {knobs.map(({ title }) => (
                  <th key={title} scope="col">
                    {title}
                  </th>
                ))}
                {columns.map(({ title, meaning }) => (
                  <th key={title} scope="col">
                    <Term meaning={meaning}>{title}</Term>
                  </th>
                ))}
                <th scope="col">findings</th>
              </tr>
            </thead>
            <tbody>
              {(isOpen ? results : []).map(({ outcome, done }, at) => {
                return (
                  <tr key={at} class={done < 1 ? "unfinished" : undefined}>
                    {knobs.map(({ title, values }, which) => (
                      <td key={title}>{plain(values[which === 0 ? at % across : Math.floor(at / across)] ?? 0)}</td>
                    ))}
                    {columns.map(({ title, write }) => (
                      <td key={title}>{outcome ? write(outcome) : "–"}</td>
                    ))}
                    <td>
                      {outcome?.summary.findings.map(({ kind, message }) => (
                        <span key={kind}>
                          {" "}
                          <Term meaning={message}>{FINDING_TITLES[kind].toLowerCase()}</Term>
                        </span>
                      ))}
                    </td>
                  </tr>
                );
              })}
            </tbody>
          </table>
        </div>
      </details>
    </>
  );
}
