import { useComputed } from "@preact/signals";
import { Notice } from "../page/Notice.tsx";
import { Message, Problem } from "../ui/Problem.tsx";
import type { Session } from "./session.ts";

/** By then, short chains have learnt to land on the data. */
const SHORT_RUN_SETTLED = 1000;
const POOR_KL = 0.25;

export function Lessons({ session }: { session: Session }) {
  const stopped = useComputed(() => session.player.progress.value?.stopped).value;
  const problem = session.problem.value;
  const now = session.player.scores.value?.now;
  const isShortRun = session.running.value?.resolved.sampler === "fresh";
  const snapshot = session.player.snapshot.value;
  const paintedSince =
    snapshot !== undefined && session.running.value?.training.strokes?.some(({ at = 0 }) => at > snapshot);
  const missed =
    now && isShortRun && !stopped && now.iteration > SHORT_RUN_SETTLED && (Number.isNaN(now.kl) || now.kl > POOR_KL);
  return (
    <section class="findings" aria-label="Findings">
      <Notice text={session.notice.value} />
      <Problem message={problem?.source === "plot" ? problem.message : undefined} />
      {stopped && (
        <p class="finding">
          <strong>Stopped.</strong> <Message text={stopped} />
        </p>
      )}
      {missed && (
        <p class="finding not-mixed">
          <strong>Good samples are not a good density.</strong> Fresh, short chains teach f to steer noise onto the
          data, but never run long enough to test where exp f has its mass. Compare the shading under Density with the
          data{now.kl > 0 && `: the KL to the truth is ${now.kl.toPrecision(2)}`}.
        </p>
      )}
      {paintedSince && (
        <p class="finding note">
          You have painted since this snapshot. The table and the dots are for the painting as it is now, which this
          model had not seen.
        </p>
      )}
      {now?.sure === false && !stopped && (
        <p class="finding note">The grid cannot resolve this model, so its likelihood figures are only rough.</p>
      )}
    </section>
  );
}
