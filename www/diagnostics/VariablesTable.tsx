import { useState } from "preact/hooks";
import { percent } from "../ui/format.ts";
import { Term } from "../ui/Term.tsx";
import { antitheticNote, MIXING, MOMENTS, meaningful, QUANTILE_COLUMNS } from "./columns.ts";
import { type Inspected, isLogDensity, PAGE_LENGTH } from "./inspection.ts";
import { MEANINGS } from "./meanings.ts";

const COLUMNS = [...MOMENTS, ...QUANTILE_COLUMNS, ...MIXING];
/** A longer table has only the rows near its scroll position, since it is rewritten several times a second. */
const MOST_ROWS = 120;
const ROW_PIXELS = 21;

export function VariablesTable({ inspected }: { inspected: Inspected }) {
  const [scrolled, setScrolled] = useState(0);
  const summary = inspected.summary.value;
  const { names = [], portraits = [] } = inspected.inspection.value ?? {};
  if (!summary) return null;
  const { variables, quantiles, acceptanceByUnknown: rates } = summary;
  const columns = meaningful(COLUMNS, summary);
  const from = Math.max(0, Math.min(scrolled - MOST_ROWS / 3, names.length - MOST_ROWS));
  const spacer = (rows: number) => rows > 0 && <tr style={{ height: rows * ROW_PIXELS }} />;
  const isPaged = names.length > PAGE_LENGTH + 1;
  const note = antitheticNote(Object.values(variables), summary.draws);
  return (
    <>
      <div
        class="variables"
        onScroll={({ currentTarget }) => setScrolled(10 * Math.floor(currentTarget.scrollTop / ROW_PIXELS / 10))}
      >
        <table class="numbers" aria-label="Variables">
          <thead>
            <tr>
              <td />
              {[...(rates ? [{ title: "accepted", meaning: MEANINGS.acceptance }] : []), ...columns].map(
                ({ title, meaning }) => (
                  <th key={title} scope="col">
                    <Term meaning={meaning}>{title}</Term>
                  </th>
                ),
              )}
            </tr>
          </thead>
          <tbody>
            {spacer(from)}
            {names.slice(from, from + MOST_ROWS).map((name, at) => {
              const figures = variables[name];
              const isShown = isPaged && portraits.some((portrait) => portrait.name === name);
              return (
                <tr key={name} class={isShown ? "shown" : undefined} style={{ height: ROW_PIXELS }}>
                  <th scope="row">
                    {isPaged && !isLogDensity(name) ? (
                      <button
                        type="button"
                        class="quiet"
                        title="Show its plots"
                        onClick={() => inspected.refocus({ first: name })}
                      >
                        {name}
                      </button>
                    ) : (
                      name
                    )}
                  </th>
                  {rates && <td>{percent(rates[from + at] ?? Number.NaN)}</td>}
                  {columns.map(({ title, write, warns }) => (
                    <td key={title} class={figures && warns?.(figures) ? "warns" : undefined}>
                      {figures && write(figures, quantiles[name] ?? [])}
                    </td>
                  ))}
                </tr>
              );
            })}
            {spacer(names.length - from - MOST_ROWS)}
          </tbody>
        </table>
      </div>
      {(summary.caveat ?? note) && <p class="hint">{summary.caveat ?? note}</p>}
    </>
  );
}
