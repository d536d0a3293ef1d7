import { useComputed } from "@preact/signals";
import { useCallback } from "preact/hooks";
import type { Range } from "../api/index.ts";
import { across, drawBottomAxis, drawLeftAxis, inset, numberAxis, upwards } from "../plots/axes.ts";
import { Plot } from "../plots/Plot.tsx";
import { dot, line, type Point, type Surface } from "../plots/surface.ts";
import { courseOf } from "../plots/words.ts";
import { Term } from "../ui/Term.tsx";
import type { Session } from "./session.ts";

/** How far a method with an end has come, in its own terms. */
export function CoursePlot({ session: { player } }: { session: Session }) {
  const course = useComputed(() => player.figures.value?.summary.course);
  const title = useComputed(() => course.value?.title).value;
  const drawing = useCallback(
    (surface: Surface) => {
      if (!course.value) return;
      const { heights, spacing, ...titles } = course.value;
      const box = inset(surface, { left: 46, top: 8 });
      const range: Range = [0, Math.max(5, spacing * (heights.length - 1))];
      const [x, y] = [across(range, box), upwards([0, 1], box)];
      const points = heights.map((height, at): Point => [x(at * spacing), y(height)]);
      line(surface, { colour: surface.theme.accent, width: 1.6 }, points);
      for (const point of points.length <= 40 ? points : []) dot(surface, point, 2.2, surface.theme.accent);
      drawBottomAxis(surface, box, numberAxis(titles.across, range, x, 4), 27);
      drawLeftAxis(surface, box, numberAxis(titles.up, [0, 1], y, 2));
    },
    [course],
  );
  const describe = () => {
    const { heights = [], spacing = 1, up, across: along } = course.value ?? {};
    return `A plot of ${up} against ${along}: ${courseOf(heights.map((height, at) => [at * spacing, height]))}.`;
  };
  return title ? (
    <section>
      <div class="heading">
        <h2>
          <Term meaning={course.peek()?.meaning ?? ""}>{title}</Term>
        </h2>
      </div>
      <Plot title={title} drawing={drawing} describe={describe} />
    </section>
  ) : null;
}
