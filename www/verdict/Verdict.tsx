import { useMemo } from "preact/hooks";
import type { SamplerVerdict } from "../api/index.ts";
import { Plot } from "../plots/Plot.tsx";
import { count } from "../ui/format.ts";
import { Message } from "../ui/Problem.tsx";
import { describeEvidence } from "./describe-evidence.ts";
import { drawEvidence, type Evidence } from "./draw-evidence.ts";
import "./verdict.css";

const OUTCOMES = {
  passed: { sign: "✓", title: "Passed" },
  limited: { sign: "✓", title: "Passed, with limits" },
  failed: { sign: "✗", title: "Not right yet" },
  undecided: { sign: "?", title: "Undecided" },
};

interface Props {
  verdict: SamplerVerdict;
  /** Why the verdict no longer applies, as a sentence. */
  stale?: string;
}

/** The checker's message, its plots and the table of what it tried. */
export function Verdict({ verdict, stale }: Props) {
  const { sign, title } = OUTCOMES[verdict.outcome];
  return (
    <section class={`sampler-verdict ${stale ? "stale" : verdict.outcome}`} aria-label="Verdict">
      <div class="words">
        {stale && <p class="outdated">{stale} Check again.</p>}
        <p>
          <b>{stale ? `Earlier verdict: ${title.toLowerCase()}` : `${sign} ${title}`}.</b>{" "}
          <Message text={verdict.seen} />
        </p>
        {verdict.advice && (
          <p>
            <Message text={verdict.advice} />
          </p>
        )}
        {verdict.caveat && <p class="hint">{verdict.caveat}</p>}
      </div>
      <VerdictEvidence verdict={verdict} />
    </section>
  );
}

/** For a page that shows the message in its own way. */
export function VerdictEvidence({ verdict: { evidence, attempts } }: { verdict: SamplerVerdict }) {
  return (
    <div class="sampler-evidence">
      <div class="plots">
        {evidence.map((each) => (
          <EvidenceFigure key={each.title} evidence={each} />
        ))}
      </div>
      {attempts.length > 0 && <Attempts attempts={attempts} />}
    </div>
  );
}

function EvidenceFigure({ evidence }: { evidence: Evidence }) {
  const drawing = useMemo(() => drawEvidence(evidence), [evidence]);
  return (
    <figure>
      <figcaption>{evidence.title}</figcaption>
      <Plot title={evidence.title} drawing={drawing} describe={() => describeEvidence(evidence)} />
    </figure>
  );
}

function Attempts({ attempts }: Pick<SamplerVerdict, "attempts">) {
  return (
    <details>
      <summary>What was tried</summary>
      <table>
        <thead>
          <tr>
            <th scope="col">Trial</th>
            <th scope="col">Finds</th>
            <th scope="col">Result</th>
          </tr>
        </thead>
        <tbody>
          {attempts.map(({ test, target, inputs, chains, steps, moved, resolution, outcome }, at) => (
            <tr key={at} class={outcome}>
              <td>
                <Message text={inputs ? `${target}, with ${inputs}` : target} />
                <small>
                  {test} · {count(chains)} chains × {count(steps)} {steps === 1 ? "step" : "steps"}
                  {Number.isFinite(moved) && ` · ${Math.round(100 * moved)}% moved`}
                </small>
              </td>
              <td>{resolution < 1 && outcome !== "failed" ? `${Math.ceil(100 * resolution)}%` : "–"}</td>
              <td>
                <span role="img" aria-label={outcome}>
                  {outcome === "limited" ? "slow" : OUTCOMES[outcome].sign}
                </span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="hint">“Finds” is the least error in a variance that the trial would find 19 times in 20.</p>
    </details>
  );
}
