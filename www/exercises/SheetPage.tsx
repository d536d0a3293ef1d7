import { useEffect } from "preact/hooks";
import { STATUS_WORDS, score, standing } from "./engine/marks.ts";
import { Article } from "./parts/Article.tsx";
import { Leftovers } from "./report/Leftovers.tsx";
import { Inline } from "./text/Markdown.tsx";
import { useDesk } from "./work/context.ts";
import { hrefOf } from "./work/place.ts";

/** The focus goes too, so that Tab carries on from there. */
function goTo(number: string): void {
  const exercise = document.getElementById(`exercise-${number}`);
  exercise?.scrollIntoView();
  if (!exercise?.contains(document.activeElement)) exercise?.focus({ preventScroll: true });
}

/** `step` is the exercise to go to. */
export function SheetPage({ step }: { step?: string }) {
  const { address } = useDesk();
  useEffect(() => {
    if (step) goTo(step);
  }, [step]);
  return (
    <main class="sheet">
      <Contents />
      <div>
        <Article />
        <div class="article ending">
          <Leftovers />
          <h3>Hand in</h3>
          <p>
            <Score />
          </p>
          <p>Your report gathers your answers, code, writing and pinned figures, ready to print or to save.</p>
          <a class="button primary" href={hrefOf(address, "report")}>
            See your report
          </a>
        </div>
      </div>
    </main>
  );
}

/** A total is not shown until it is complete: a lower one would look like lost work. */
function Score() {
  const { sheet, work } = useDesk();
  const { points, possible, written, writable } = score(sheet, sheet.parts.values(), work);
  const isMarking = [...sheet.parts.values()].some((part) => standing(sheet, part, work).status === "checking");
  return (
    <span data-testid="score">
      {isMarking ? "Adding up your points…" : `${points} of ${possible} points`}
      {!isMarking && writable > 0 && `, ${written} of ${writable} written`}
    </span>
  );
}

function Contents() {
  const { sheet, work, address } = useDesk();
  return (
    <nav class="contents" aria-label="Contents">
      <a href={hrefOf()}>← All sheets</a>
      <ol>
        {sheet.exercises.map(({ number, title, parts }, at) => {
          const { points, possible } = score(sheet, parts, work);
          return (
            <li key={at}>
              <a href={hrefOf(address, number)} onClick={() => goTo(number)}>
                <span class="numeral">{number}</span> <Inline text={title} />
              </a>
              <span class="pips" role="img" aria-label={`${points} of ${possible} points`}>
                {parts.map((part) => {
                  const { status } = standing(sheet, part, work);
                  return <i key={part.id} class={status} title={`${part.number}: ${STATUS_WORDS[status]}`} />;
                })}
              </span>
            </li>
          );
        })}
      </ol>
      <p>
        <Score />
      </p>
    </nav>
  );
}
