import { isBounded } from "../api/unknown.ts";
import { FindingNote } from "../diagnostics/FindingNote.tsx";
import { Notice } from "../page/Notice.tsx";
import { Problem } from "../ui/Problem.tsx";
import { useShown } from "../ui/restrictions.tsx";
import type { Session } from "./session.ts";

export function Findings({ session }: { session: Session }) {
  const { exact, target } = session.running.value ?? {};
  const { findings = [], divergences = 0, acceptance = 0 } = session.player.figures.value?.summary ?? {};
  const offersPairs = useShown()("pairs") && session.view.value.tab !== "Pairs";
  const offersStart = useShown()("run") && !session.experiment.value.start && acceptance > 0;
  const unknowns = target?.unknowns.length ?? 0;
  const notes = [
    unknowns <= 2 && exact?.status !== "improper" && exact?.reason,
    exact?.power !== 1 &&
      target?.unknowns.some(isBounded) &&
      "β acts on the log or logit scale on which the sampler moves, Jacobian included. The exact curve shows that law, which is not pᵝ on your own scale.",
    exact?.partlyUndefined &&
      "In places the formula is undefined, as the log of a negative number is. The density counts as zero there.",
  ];
  return (
    <section class="findings" aria-label="Findings">
      <Notice text={session.notice.value} />
      <Problem message={session.problems.value.plot?.message} />
      {findings.map((finding) => (
        <FindingNote key={finding.kind} finding={finding}>
          {finding.kind === "diverged" && divergences > 0 && unknowns > 2 && offersPairs && (
            <button type="button" class="quiet" onClick={() => session.show({ tab: "Pairs", samplerScale: true })}>
              Show where
            </button>
          )}
          {finding.kind === "stuck" && offersStart && (
            <button type="button" class="quiet" onClick={() => session.startAtTheBest()}>
              Start every chain where the best one is
            </button>
          )}
        </FindingNote>
      ))}
      {notes.map(
        (note) =>
          note && (
            <p key={note} class="finding note">
              {note}
            </p>
          ),
      )}
    </section>
  );
}
