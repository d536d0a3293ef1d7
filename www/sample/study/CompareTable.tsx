import { max } from "d3-array";
import type { ExactSummary } from "../../api/index.ts";
import { evidenceOf, exactTotals, MOMENTS, writeRhat } from "../../diagnostics/columns.ts";
import { FindingNote } from "../../diagnostics/FindingNote.tsx";
import { MEANINGS } from "../../diagnostics/meanings.ts";
import { amount, percent, roughly, toError } from "../../ui/format.ts";
import { Term } from "../../ui/Term.tsx";
import { efficiencyOf } from "./pictures.ts";
import type { Study } from "./study.ts";
import type { Outcome } from "./trial.ts";

type Row = [title: string, meaning: string, write: (outcome: Outcome) => string];

function rowsFor(shown: string, exact: ExactSummary | undefined, hasEvidence: boolean): Row[] {
  const [logZ] = exactTotals(exact);
  const mean = ({ summary }: Outcome) => {
    const figures = summary.variables[shown];
    return figures && !Number.isNaN(figures.mcse)
      ? MOMENTS.slice(0, 2)
          .map(({ write }) => write(figures, []))
          .join(" ± ")
      : figures && summary.meaningless.includes("mcse")
        ? toError(figures.mean, figures.sd / 30)
        : "–";
  };
  const evidence: Row = [
    logZ ? `log evidence (exact ${logZ.value})` : "log evidence",
    MEANINGS.evidence,
    ({ summary }) => evidenceOf(summary),
  ];
  const distance: Row = ["distance from exact", MEANINGS.distance, ({ distance }) => roughly(distance)];
  return [
    [
      "ESS per 1,000 evaluations",
      "The worst unknown’s effective sample size, for every 1,000 evaluations that count.",
      (outcome) => roughly(efficiencyOf(outcome)),
    ],
    [
      "ESS per second",
      "The same for every second of one core, at the best speed that the sampler reached on this device.",
      ({ worst, seconds }) => roughly(worst.ess / seconds),
    ],
    [
      "least ESS",
      "The effective sample size of the unknown that mixes worst.",
      ({ worst }) => (Number.isNaN(worst.ess) ? "–" : `${roughly(worst.ess, 3)} (${worst.name})`),
    ],
    [
      "highest R-hat",
      MEANINGS.rhat,
      ({ summary }) => writeRhat(max(Object.values(summary.variables), ({ rhat }) => rhat) ?? Number.NaN),
    ],
    [`mean of ${shown}`, "The average of the draws, with its Monte Carlo standard error.", mean],
    ...(logZ ? [distance] : []),
    ...(hasEvidence ? [evidence] : []),
    ["acceptance", MEANINGS.acceptance, ({ summary }) => percent(summary.acceptance)],
    ["draws", MEANINGS.draws, ({ summary }) => amount(summary.draws)],
    [
      "evaluations",
      "Calls of the log-density or its gradient that count. A run stops at the first whole iteration that reaches the cost.",
      ({ cost }) => amount(cost),
    ],
    [
      "warm-up evaluations",
      "What tuning and leaving the start took.",
      ({ summary }) => amount(summary.warmupEvaluations),
    ],
  ];
}

interface Props {
  study: Study;
  titles: string[];
  shown: string;
  exact: ExactSummary | undefined;
}

export function CompareTable({ study, titles, shown, exact }: Props) {
  const results = study.results.value.slice(0, titles.length);
  return (
    <>
      <div class="scrolling">
        <table class="numbers comparison" aria-label="Comparison">
          <thead>
            <tr>
              <td />
              {titles.map((title, at) => (
                <th key={at} scope="col" class="in-own-colour" style={{ "--own": `var(--chain-${at})` }}>
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rowsFor(
              shown,
              exact,
              results.some(({ outcome }) => outcome?.summary.logEvidence !== undefined),
            ).map(([title, meaning, write]) => (
              <tr key={title}>
                <th scope="row">
                  <Term meaning={meaning}>{title}</Term>
                </th>
                {results.map(({ outcome, done }, at) => (
                  <td key={at} class={done < 1 ? "unfinished" : undefined}>
                    {outcome ? write(outcome) : "–"}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {results.map(({ outcome, done }, at) =>
        done < 1 || !outcome ? null : outcome.summary.draws === 0 && outcome.summary.findings.length === 0 ? (
          <p key={at} class="finding note">
            <strong>{titles[at]}:</strong>{" "}
            {outcome.summary.logEvidence === undefined
              ? "warm-up took the whole cost. Raise the cost, or shorten warm-up."
              : "it had not reached the target when the cost ran out. Raise the cost, or use fewer particles."}
          </p>
        ) : (
          outcome.summary.findings.map((finding) => (
            <FindingNote key={`${at} ${finding.kind}`} subject={titles[at]} finding={finding} />
          ))
        ),
      )}
    </>
  );
}
