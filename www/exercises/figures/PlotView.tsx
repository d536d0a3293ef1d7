import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { Plot } from "../../plots/Plot.tsx";
import type { Surface } from "../../plots/surface.ts";
import { useLatest } from "../../worker/use-latest.ts";
import type { Chart } from "../engine/chart.ts";
import { quick } from "../engine/lanes.ts";
import { keyOf } from "../engine/scene.ts";
import type { PlotFigure } from "../format/figure.ts";
import { Inline, Mathematics } from "../text/Markdown.tsx";
import { figure as written } from "../text/numbers.ts";
import { useDesk } from "../work/context.ts";
import { describeChart } from "./describe-chart.ts";
import { drawChart } from "./draw-chart.ts";
import { Notes } from "./Notes.tsx";
import type { ViewProps } from "./pin.ts";

const MOST_CELLS = 12;

export function PlotView({ scene, isSeen, live }: ViewProps) {
  const { x, y, layers, id } = scene.figure as PlotFigure;
  const { value, failure, key } = useLatest(isSeen ? keyOf(scene) : undefined, () =>
    quick.run((worker) => worker.call("chart", scene)),
  );
  live.current = { isReady: () => key === keyOf(scene) };
  const shown = useSignal<Chart | undefined>(undefined);
  shown.value = failure ? undefined : value;
  const names = [x?.name ?? "", y?.name ?? ""];
  const drawing = useMemo(
    () => (surface: Surface) => shown.value && drawChart(surface, shown.value, names),
    [shown, ...names],
  );
  const { rows = [], terms = [] } = value ?? {};
  const columns = Math.min(MOST_CELLS, Math.max(...rows.map(({ values }) => values.length)));
  const number = useDesk().sheet.figures.get(id)?.number;
  return (
    <>
      {layers.length > 0 && (
        <Plot
          title={`Plot of figure ${number}`}
          drawing={drawing}
          describe={() => shown.value && describeChart(shown.value, names)}
        />
      )}
      {rows.length + terms.length > 0 && (
        <table class="values">
          <tbody>
            {rows.map(({ name, values }) => (
              <tr key={name} class={values.length < columns ? "total" : undefined}>
                <th scope="row">
                  <Inline text={name} />
                </th>
                {values.slice(0, columns).map((number, at) => (
                  <td key={at} colSpan={values.length === 1 ? columns : 1}>
                    {written(number)}
                  </td>
                ))}
              </tr>
            ))}
            {terms.map(({ tex, value }) => (
              <tr key={tex}>
                <th scope="row">
                  <Mathematics source={`\\displaystyle ${tex}`} />
                </th>
                <td class={value.every(Number.isFinite) ? undefined : "broken"}>
                  {value
                    .slice(0, MOST_CELLS)
                    .map((number) => written(number, 6))
                    .join("; ")}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <Notes notes={value?.notes} failure={failure} />
    </>
  );
}
