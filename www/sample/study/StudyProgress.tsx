import { mean } from "d3-array";
import type { Study } from "./study.ts";

export function StudyProgress({ study, resume }: { study: Study; resume(): void }) {
  const [results, status] = [study.results.value, study.status.value];
  const finished = results.filter(({ done }) => done === 1).length;
  const words = { running: "Running", finished: "Finished", cancelled: "Cancelled" }[status];
  return (
    <span class="study-progress">
      <small role="status">
        {words}: {finished} of {results.length} runs
      </small>
      {status !== "finished" && <progress aria-label="Progress" value={mean(results, ({ done }) => done) ?? 0} />}
      {status !== "finished" && (
        <button type="button" onClick={status === "running" ? () => study.cancel() : resume}>
          {status === "running" ? "Cancel" : "Resume"}
        </button>
      )}
    </span>
  );
}
