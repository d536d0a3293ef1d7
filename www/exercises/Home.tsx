import { useLatest } from "../worker/use-latest.ts";
import { answerTo } from "./engine/scene.ts";
import { Inline } from "./text/Markdown.tsx";
import { hrefOf, openSheet, SHIPPED, visited } from "./work/place.ts";
import { Work } from "./work/work.ts";

export function Home() {
  const others = [...visited.all()];
  return (
    <main class="article home">
      <h2 class="title">Exercises</h2>
      <p>
        Derive a result, write the sampler, and watch the two meet. Answers are checked as you go, and your work stays
        in this browser until you hand it in.
      </p>
      {[...SHIPPED.keys()].map((address) => (
        <Card key={address} address={address} />
      ))}
      {others.length > 0 && <h3>Other sheets that you have opened</h3>}
      {others.map(([id, address]) => (
        <Card key={id} address={address} />
      ))}
      <h3>For instructors</h3>
      <p>
        A sheet is one Markdown file. <a href="#write">Write your own</a>, or adapt one of these, and share it as a file
        or a link. When the work comes back, <a href="#marks">turn it into a table of marks</a>.
      </p>
    </main>
  );
}

function Card({ address }: { address: string }) {
  const { value, failure } = useLatest(address, () => openSheet(address));
  if (!value) return <div class="card">{failure?.message}</div>;
  const { title, summary, exercises, parts, id } = value.sheet;
  const answered = [...parts.values()].filter((part) => answerTo(part, Work.on(id)) !== undefined).length;
  return (
    <a class="card" href={hrefOf(address)}>
      <h3>
        <Inline text={title} />
      </h3>
      <p>
        <Inline text={summary} />
      </p>
      <p class="hint">
        <Inline text={exercises.map(({ number, title }) => `${number}\u00a0${title}`).join(" · ")} />
      </p>
      <p class="progress hint">
        <progress value={answered} max={parts.size} aria-label="Parts answered" /> {answered} of {parts.size} parts
        answered
      </p>
    </a>
  );
}
