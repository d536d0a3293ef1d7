import { answerTo } from "../engine/scene.ts";
import type { Settings } from "../format/values.ts";
import { settingsInWords } from "../text/numbers.ts";
import { useDesk } from "../work/context.ts";
import { isBlank } from "../work/work.ts";

/** Answers that a revised sheet has no place for. They are kept, and shown so that they can be copied. */
export function Leftovers() {
  const { sheet, work } = useDesk();
  const left = [...work.entries.all()].filter(([id, { answer }]) => {
    const part = sheet.parts.get(id);
    return !isBlank(answer) && !sheet.materials.has(id) && !(part && answerTo(part, work));
  });
  return left.length === 0 ? null : (
    <section aria-label="Earlier answers">
      <h3>Answers to parts that are no longer on this sheet</h3>
      {left.map(([id, { answer }]) => (
        <pre key={id}>
          {id}:{" "}
          {typeof answer === "string" || Array.isArray(answer) ? String(answer) : settingsInWords(answer as Settings)}
        </pre>
      ))}
    </section>
  );
}
