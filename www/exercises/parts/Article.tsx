import { Problem } from "../../ui/Problem.tsx";
import { FigureFrame } from "../figures/FigureFrame.tsx";
import type { Item } from "../format/sheet.ts";
import { Inline, Markdown } from "../text/Markdown.tsx";
import { useDesk } from "../work/context.ts";
import { MaterialView } from "./MaterialView.tsx";
import { PartView } from "./PartView.tsx";

function Items({ items }: { items: Item[] }) {
  return items.map((item, at) => {
    if (item.is === "part") return <PartView key={item.part.id} part={item.part} />;
    if (item.is === "figure") return <FigureFrame key={item.figure.id} figure={item.figure} />;
    if (item.is === "material") return <MaterialView key={item.material.id} material={item.material} />;
    if (item.is === "prose") return <Markdown key={at} text={item.text} />;
    return (
      <Problem key={at} message={`The sheet has an error at line ${item.problem.line}. ${item.problem.message}`} />
    );
  });
}

/** The sheet itself, for a student or in the editor's preview. */
export function Article() {
  const { sheet } = useDesk();
  return (
    <article class="article">
      <h2 class="title">
        <Inline text={sheet.title} />
      </h2>
      <Items items={sheet.opening} />
      {sheet.exercises.map(({ number, title, items }, at) => (
        <section key={at} class="exercise" id={`exercise-${number}`} tabIndex={-1}>
          <h3>
            <span class="numeral">{number}</span> <Inline text={title} />
          </h3>
          <Items items={items} />
        </section>
      ))}
    </article>
  );
}
