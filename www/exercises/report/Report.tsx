import { count } from "../../ui/format.ts";
import { Message } from "../../ui/Problem.tsx";
import { type Status, score, standing } from "../engine/marks.ts";
import { answerTo, questionOf } from "../engine/scene.ts";
import type { Part, TypedPart } from "../format/part.ts";
import type { Item, Material } from "../format/sheet.ts";
import { Goals } from "../parts/Feedback.tsx";
import { useReading } from "../parts/inputs.tsx";
import { Inline, Markdown, Mathematics } from "../text/Markdown.tsx";
import { settingsInWords } from "../text/numbers.ts";
import { useDesk } from "../work/context.ts";
import { Leftovers } from "./Leftovers.tsx";
import { Pins } from "./Pins.tsx";

const VERDICTS: Record<Status, string> = {
  right: "✓ Right",
  wrong: "✗ Not right",
  blank: "Not answered",
  written: "Not marked",
  checking: "Being checked…",
  unchecked: "Not checked",
};

/** One student's work on one sheet, as it is handed in. */
export function Report() {
  const { sheet, work } = useDesk();
  const total = score(sheet, sheet.parts.values(), work);
  const peeked = (parts: Part[]) => parts.filter(({ id }) => work.entry(id).peeked).map(({ number }) => number);
  const row = (title: string, parts: Part[]) => {
    const { points, possible, written, writable, checking } = score(sheet, parts, work);
    return (
      <tr key={title}>
        <th scope="row">
          <Inline text={title} />
        </th>
        <td>{possible > 0 ? `${checking > 0 ? "…" : points} of ${possible}` : "–"}</td>
        <td>{writable > 0 ? `${written} of ${writable}` : "–"}</td>
        <td>{title === "Total" ? peeked(parts).length : peeked(parts).join(", ") || "–"}</td>
      </tr>
    );
  };
  return (
    <article class="report light" aria-label="Report">
      <h2>
        <Inline text={sheet.title} />
      </h2>
      <p class="byline">
        <b>{work.name || "No name given"}</b> · {new Date().toLocaleDateString("en-GB", { dateStyle: "long" })}
      </p>
      <table class="summary" aria-label="Marks">
        <thead>
          <tr>
            <th scope="col">Exercise</th>
            <th scope="col">Points</th>
            <th scope="col">Written, not marked</th>
            <th scope="col">Explanation opened first</th>
          </tr>
        </thead>
        <tbody>{sheet.exercises.map(({ number, title, parts }) => row(`${number} ${title}`, parts))}</tbody>
        <tfoot>{row("Total", [...sheet.parts.values()])}</tfoot>
      </table>
      {total.checking > 0 && <p class="flag">Marks still to be worked out: {total.checking}.</p>}
      <Items items={sheet.opening} />
      {sheet.exercises.map(({ number, title, items }, at) => (
        <section key={at}>
          <h3>
            {number} <Inline text={title} />
          </h3>
          <Items items={items} />
        </section>
      ))}
      <Pins belongs={(figure) => !sheet.figures.has(figure)} />
      <Leftovers />
    </article>
  );
}

function Items({ items }: { items: Item[] }) {
  return items.map((item) => {
    if (item.is === "part") return <Answered key={item.part.id} part={item.part} />;
    if (item.is === "figure") return <Pins key={item.figure.id} belongs={(figure) => figure === item.figure.id} />;
    return item.is === "material" && <Replaced key={item.material.id} material={item.material} />;
  });
}

function Replaced({ material: { id, kind, title, text } }: { material: Material }) {
  const { answer } = useDesk().work.entry(id);
  if (typeof answer !== "string" || !answer.trim() || answer === text) return null;
  const [header, ...rows] = answer.split("\n");
  return (
    <div class="answered">
      <p class="flag">Replaced by the student’s own: {title}</p>
      <pre>{kind === "model" ? answer : `${count(rows.length)} rows of ${header}`}</pre>
    </div>
  );
}

function Answered({ part }: { part: Part }) {
  const { sheet, work } = useDesk();
  const [{ status, mark }, answer] = [standing(sheet, part, work), answerTo(part, work)];
  const settings = questionOf(sheet, part, work)?.scene?.settings;
  const isRemarked = mark && (!mark.right || settings);
  return (
    <>
      <div class={`answered ${status} ${part.kind}-answer`}>
        <h4>
          {part.number}
          <span>
            {VERDICTS[status]}
            {part.kind !== "writing" && ` · ${status === "right" ? part.points : 0}/${part.points}`}
          </span>
        </h4>
        <div class="asked">
          <Markdown text={part.ask} />
        </div>
        {typeof answer === "string" && part.kind === "writing" && <Markdown text={answer} />}
        {typeof answer === "string" && part.kind === "code" && <pre>{answer}</pre>}
        {typeof answer === "string" && (part.kind === "formula" || part.kind === "number") && (
          <Typed part={part} text={answer} />
        )}
        {Array.isArray(answer) &&
          answer.map((text) => (
            <p key={text}>
              <Inline text={text} />
            </p>
          ))}
        {settings && <p>{settingsInWords(settings)}</p>}
        {isRemarked && mark.goals && <Goals goals={mark.goals} />}
        {isRemarked && mark.message && (
          <p class="hint">
            <Message text={mark.message} />
          </p>
        )}
        {work.entry(part.id).peeked && <p class="flag">The explanation was opened before this was answered.</p>}
      </div>
      {part.kind === "experiment" && <Pins belongs={(figure) => figure === part.id} />}
    </>
  );
}

function Typed({ part, text }: { part: TypedPart; text: string }) {
  const { source, failure } = useReading(text);
  return (
    <p class="typed">
      <span>
        <Inline text={part.label ?? ""} /> {source && !failure && <Mathematics source={`\\displaystyle ${source}`} />}
      </span>
      <code>{text}</code>
    </p>
  );
}
