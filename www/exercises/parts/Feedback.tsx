import { lazy } from "../../ui/lazy.tsx";
import { Message } from "../../ui/Problem.tsx";
import type { Goal } from "../engine/goals.ts";
import type { Mark } from "../engine/mark.ts";
import { Inline, Markdown } from "../text/Markdown.tsx";

const VerdictEvidence = lazy(async () => (await import("../../verdict/Verdict.tsx")).VerdictEvidence);

export function Goals({ goals }: { goals: (Partial<Goal> & { text: string })[] }) {
  return (
    <ul class="goals" aria-label="Goals">
      {goals.map(({ text, met, seen }) => (
        <li key={text}>
          <span class={`tick ${met}`} role="img" aria-label={met === undefined ? "goal" : met ? "met" : "not met"}>
            {met === undefined ? "○" : met ? "✓" : "✗"}
          </span>
          <Inline text={text} /> {seen && <small>Measured: {seen}</small>}
        </li>
      ))}
    </ul>
  );
}

export function Feedback({ mark: { right, message, because, goals, error, isUnmarked, verdict } }: { mark: Mark }) {
  const title = right ? "Right." : isUnmarked ? "Not checked." : error ? "This could not be run." : "Not yet.";
  return (
    <div class={right ? "feedback right" : "feedback"}>
      <p>
        <strong>{title}</strong> <Message text={message} />
      </p>
      {goals && <Goals goals={goals} />}
      {verdict && !right && <VerdictEvidence verdict={verdict} />}
      {because && <Markdown text={because} />}
    </div>
  );
}
