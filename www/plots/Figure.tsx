import { Term } from "../ui/Term.tsx";
import { Plot, type PlotProps } from "./Plot.tsx";
import type { Surface } from "./surface.ts";

/** A plot under a heading that explains it. */
export function Figure({ meaning, ...plot }: PlotProps & { meaning: string }) {
  return (
    <section class="figure">
      <h2>
        <Term meaning={meaning}>{plot.title}</Term>
      </h2>
      <Plot {...plot} />
    </section>
  );
}

/** Makes the props of figures that all show whatever `read` gives at the time. */
export function figureOf<Subject>(read: () => Subject | undefined) {
  return (
    title: string,
    meaning: string,
    draw: (surface: Surface, subject: Subject) => void,
    describe: (subject: Subject) => string,
  ) => ({
    title,
    meaning,
    drawing(surface: Surface) {
      const subject = read();
      if (subject) draw(surface, subject);
    },
    describe() {
      const subject = read();
      return subject && describe(subject);
    },
  });
}
