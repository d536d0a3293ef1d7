import type { TrainedTarget } from "../api/index.ts";
import { writeLink } from "../api/link.ts";
import { PAGES } from "../page/pages.ts";
import { count } from "../ui/format.ts";

/** Stands in for the editor when the target is an energy-based model. */
export function TrainedCard({ target: { training, iterations } }: { target: TrainedTarget }) {
  const data = training.dataset ?? (training.strokes ? "a painting" : "a table");
  const open = async () => location.assign(PAGES.Train + (await writeLink({ training })));
  return (
    <p>
      An energy-based model, trained on {data} for {count(iterations)} iterations.{" "}
      <button type="button" class="quiet" onClick={open}>
        Watch its training
      </button>
    </p>
  );
}
