import { useEffect, useMemo, useState } from "preact/hooks";
import type { Training } from "../api/index.ts";
import { keep, kept } from "../page/storage.ts";
import { TableButton } from "../table/TableButton.tsx";
import { FileButton } from "../ui/FileButton.tsx";
import { count } from "../ui/format.ts";
import { NumberControl } from "../ui/NumberControl.tsx";
import { Problem } from "../ui/Problem.tsx";
import { startOfLastDrag } from "./brush.ts";
import { fromTheStart } from "./protocol.ts";
import type { Session } from "./session.ts";
import { type Choice, chosenData, firstChoice, TableColumns } from "./TableColumns.tsx";

const [PAINTED, TABLE] = ["painted", "table"];

export function DataPanel({ session }: { session: Session }) {
  const { dataset, points, strokes, data } = session.running.value?.training ?? {};
  const datasets = session.options.value?.datasets ?? [];
  const problem = session.problem.value;
  // Looking at another data set must not cost the student a painting or a table.
  const own = useMemo<Pick<Training, "strokes" | "data">>(() => ({ strokes: kept("painting") }), []);
  useEffect(() => {
    if (data) own.data = data;
    if (!strokes) return;
    own.strokes = fromTheStart(strokes);
    keep("painting", own.strokes);
  }, [own, strokes, data]);

  const [columns, setColumns] = useState<Choice>();
  // A table just read is on show even if it cannot be used yet. Meanwhile the last good data go on training.
  const [isFresh, setFresh] = useState(false);

  const choose = (choice: string, table = own.data) => {
    setFresh(false);
    const sources: Record<string, Training> = {
      [PAINTED]: { strokes: own.strokes ?? [] },
      [TABLE]: { data: table },
    };
    const none = { dataset: undefined, points: undefined, strokes: undefined, data: undefined };
    const source = sources[choice] ?? { dataset: choice, points };
    session.change("data", `data ${choice}`, (training) => ({ ...training, ...none, ...source }), {
      window: undefined,
      comparing: undefined,
    });
  };
  const chooseColumns = (choice: Choice) => {
    const table = chosenData(choice);
    setColumns(choice);
    if (table) choose(TABLE, table);
    setFresh(true);
  };
  const claimWeights = (file: File) => {
    const isWeights = /\.json$/i.test(file.name);
    if (isWeights) session.load(file);
    return isWeights;
  };
  const cutTo = (length: number) =>
    session.change("data", `strokes ${length}`, (training) => ({
      ...training,
      strokes: training.strokes?.slice(0, length),
    }));

  return (
    <section aria-label="Data settings">
      <div class="heading">
        <h2>Data</h2>
        <select
          aria-label="Data"
          value={dataset ?? (strokes ? PAINTED : TABLE)}
          onChange={({ currentTarget }) => choose(currentTarget.value)}
        >
          {datasets.map(({ name, title }) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
          <option value={PAINTED}>Paint your own</option>
          {(data ?? own.data) && <option value={TABLE}>Your table</option>}
        </select>
      </div>
      {dataset && (
        <>
          <p class="hint">{datasets.find(({ name }) => name === dataset)?.summary}</p>
          <NumberControl
            name="points"
            value={points ?? 100_000}
            range={[30, 100_000]}
            logarithmic
            whole
            onChange={(value) => session.change("data", "points", (training) => ({ ...training, points: value }))}
          />
        </>
      )}
      {strokes && (
        <>
          <p class="hint">Drag on the plot. Each stroke is a density, and training follows as you paint.</p>
          <NumberControl
            name="brush width"
            value={session.brushWidth.value}
            range={[0.04, 0.6]}
            logarithmic
            onChange={(width) => (session.brushWidth.value = width)}
          />
          <p class="buttons">
            <button type="button" disabled={strokes.length === 0} onClick={() => cutTo(startOfLastDrag(strokes))}>
              Undo
            </button>
            <button type="button" disabled={strokes.length === 0} onClick={() => cutTo(0)}>
              Clear
            </button>
          </p>
        </>
      )}
      {columns && (isFresh || data) && <TableColumns choice={columns} onChange={chooseColumns} />}
      {data && <p class="hint">Two columns of {count(data.x.length)} rows, which travel in the link.</p>}
      <div class="openers">
        <TableButton onUse={(table, title) => chooseColumns(firstChoice(table, title))} claim={claimWeights}>
          Use your own table…
        </TableButton>
        <FileButton class="quiet" accept=".json" onChoose={([file]) => file && session.load(file)}>
          Open saved weights…
        </FileButton>
      </div>
      <Problem message={problem?.source === "data" ? problem.message : undefined} />
    </section>
  );
}
