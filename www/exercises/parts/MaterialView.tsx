import { useSignal } from "@preact/signals";
import { extent } from "d3-array";
import { useMemo } from "preact/hooks";
import type { Table } from "../../api/index.ts";
import { readTable } from "../../api/table.ts";
import { Plot } from "../../plots/Plot.tsx";
import type { Surface } from "../../plots/surface.ts";
import { Editor } from "../../ui/Editor.tsx";
import { count } from "../../ui/format.ts";
import { lazy } from "../../ui/lazy.tsx";
import { Problem } from "../../ui/Problem.tsx";
import { useLatest } from "../../worker/use-latest.ts";
import { describeChart } from "../figures/describe-chart.ts";
import { drawChart } from "../figures/draw-chart.ts";
import type { Material } from "../format/sheet.ts";
import { useDesk } from "../work/context.ts";

const TableDialog = lazy(async () => (await import("../../table/TableDialog.tsx")).TableDialog);
const MOST_POINTS = 2000;

/** Names and numbers only, so nothing needs quoting. */
function toText({ columns, lines }: Table): string {
  const rows = Array.from(lines, (_, row) => Object.values(columns).map((column) => column[row]));
  return [Object.keys(columns), ...rows].join("\n").replaceAll("NaN", "NA");
}

/** A model or a table, which the student may replace with their own. */
export function MaterialView({ material: { kind, id, title, text: given } }: { material: Material }) {
  const { work } = useDesk();
  const { answer } = work.entry(id);
  const text = typeof answer === "string" ? answer : given;
  const choosing = useSignal<{ file?: File } | undefined>(undefined);
  const use = (table: Table) => work.change(id, { answer: toText(table) });
  return (
    <section class="material" aria-label={title}>
      <h4>{text === given ? title : `Your own ${kind}, in place of “${title}”`}</h4>
      {kind === "model" ? (
        <Editor label={title} text={text} error={undefined} onChange={(typed) => work.change(id, { answer: typed })} />
      ) : (
        <DataPlot title={title} text={text} />
      )}
      <p class="offers">
        {kind === "data" ? (
          <button type="button" class="quiet" onClick={() => (choosing.value = {})}>
            Use your own table…
          </button>
        ) : (
          <small>Edit it to use your own. It reads the table’s columns by name.</small>
        )}
        {text !== given && (
          <button type="button" class="quiet" onClick={() => work.change(id, { answer: undefined })}>
            Go back to the sheet’s
          </button>
        )}
      </p>
      {choosing.value && (
        <TableDialog
          file={choosing.value.file}
          onFile={(file) => (choosing.value = { file })}
          onUse={use}
          onClose={() => (choosing.value = undefined)}
        />
      )}
    </section>
  );
}

/** The last column against the first. */
function DataPlot({ title, text }: { title: string; text: string }) {
  const { value: table, failure } = useLatest(text, () => readTable(text));
  const plot = useMemo(() => {
    const columns = Object.entries(table?.columns ?? {});
    const [[across, xs] = ["", []], [up, ys] = ["", []]] = [columns[0], columns.at(-1)];
    const points = Array.from(xs.slice(0, MOST_POINTS), (x, row): [number, number] => [x, ys[row] ?? 0]);
    const [low = 0, high = 0] = extent(xs);
    const x = low < high ? ([low, high] as const) : undefined;
    const chart = { x, shapes: [{ is: "points" as const, name: title, isYours: false, points }] };
    return {
      drawing: (surface: Surface) => drawChart(surface, chart, [across, up]),
      describe: () => describeChart(chart, [across, up]),
    };
  }, [table, title]);
  return (
    <>
      <Plot title={title} {...plot} />
      <Problem message={failure?.message} />
      {table && (
        <small>
          {count(table.lines.length)} rows of {Object.keys(table.columns).join(", ")}
        </small>
      )}
    </>
  );
}
