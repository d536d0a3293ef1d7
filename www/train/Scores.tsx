import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { writeLink } from "../api/link.ts";
import { PAGES } from "../page/pages.ts";
import { Plot } from "../plots/Plot.tsx";
import { percent, plain, toError } from "../ui/format.ts";
import { Term } from "../ui/Term.tsx";
import { describeDivergence, describeLikelihood } from "./describe.ts";
import { divergenceFigure, likelihoodFigure } from "./score-figures.ts";
import type { Session } from "./session.ts";

export function Scores({ session }: { session: Session }) {
  const [likelihood, divergence] = useMemo(
    () => [likelihoodFigure(session), divergenceFigure(session)] as const,
    [session],
  );
  const hasTruth = useComputed(() => !Number.isNaN(session.player.scores.value?.now.kl ?? Number.NaN)).value;
  const sample = async () => {
    const experiment = { target: await session.target(), sampler: { kind: "mala" } };
    location.assign(PAGES.Sample + (await writeLink({ experiment })));
  };
  return (
    <>
      <section class="tall">
        <h2>Negative log-likelihood</h2>
        <Plot title="Likelihood" drawing={likelihood} describe={() => describeLikelihood(session)} />
      </section>
      {hasTruth && (
        <section class="tall">
          <h2>KL to the truth</h2>
          <Plot title="KL to the truth" drawing={divergence} describe={() => describeDivergence(session)} />
        </section>
      )}
      <section class="figures" aria-label="Figures">
        <Table session={session} />
        <p>
          <button type="button" disabled={session.isBlank.value} onClick={sample}>
            Sample this model
          </button>
        </p>
      </section>
    </>
  );
}

function Table({ session }: { session: Session }) {
  const now = session.player.scores.value?.now;
  // Read without subscribing: the table changes with the scores, a few times a second.
  const progress = session.player.progress.peek();
  if (!now || !progress) return null;
  const [nats, short] = [
    (value: number) => toError(value, 0.001),
    (value: number) => plain(Number(value.toPrecision(2))),
  ];
  const rows: [string, string, number, (value: number) => string][] = [
    ["training NLL", "The mean of −log p over the training data, with Z from the grid.", now.training, nats],
    ["held-out NLL", "The same over data that the model has not seen.", now.heldOut, nats],
    ["entropy", "The same for the true density. No model can do better on average.", now.entropy, nats],
    ["KL", "From the truth to the model: the held-out NLL less the entropy.", now.kl, nats],
    ["log Z", "The log of the normalising constant of exp f, from the grid.", now.logZ, nats],
    ["step ε", "The Langevin step in use.", progress.step, short],
    ["learning rate", "The size of the updates now.", progress.rate, short],
    [
      session.running.value?.training.code ? "your step moves" : "MALA accepts",
      "In the latest iteration.",
      progress.acceptance,
      percent,
    ],
    ["jumps accepted", "In the latest iteration.", progress.jumpAcceptance, percent],
  ];
  return (
    <table>
      <tbody>
        {rows
          .filter(([, , value]) => !Number.isNaN(value))
          .map(([title, meaning, value, write]) => (
            <tr key={title}>
              <th scope="row">
                <Term meaning={meaning}>{title}</Term>
              </th>
              <td>{write(value)}</td>
            </tr>
          ))}
      </tbody>
    </table>
  );
}
