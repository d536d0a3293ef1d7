import "./diagnostics.css";
import { useComputed } from "@preact/signals";
import { greatest } from "d3-array";
import { useMemo } from "preact/hooks";
import type { Diagnostics } from "../api/index.ts";
import { Figure, figureOf } from "../plots/Figure.tsx";
import {
  describeAutocorrelations,
  describeHistograms,
  describeIntervals,
  describeRanks,
  describeSampleSizes,
  describeTraces,
} from "./describe.ts";
import { type Inspected, isLogDensity, PAGE_LENGTH } from "./inspection.ts";
import { MEANINGS } from "./meanings.ts";
import { drawIntervals, drawSampleSizes, type Overview } from "./overview.ts";
import { drawAutocorrelations, drawHistograms, drawRanks, drawTraces } from "./portraits.ts";
import { VariablesTable } from "./VariablesTable.tsx";

const FEWEST_FOR_OVERVIEW = 13;

export function DiagnosticsPanel({ inspected }: { inspected: Inspected }) {
  const { inspection, summary } = inspected;
  const rows = useComputed(() => inspection.value?.portraits.length ?? 0).value;
  const count = useComputed(() => inspection.value?.names.length ?? 0).value;
  const meaningless = useComputed(() => summary.value?.meaningless?.join() ?? "").value;
  // R-hat and these plots all need chains with a past.
  const hasChains = !meaningless.includes("rhat");
  const figures = useMemo(() => {
    const overview = (): Overview | undefined => {
      const { names = [], portraits = [] } = inspection.value ?? {};
      const shown = portraits.map(({ name }) => name);
      return summary.value && { ...summary.value, names: names.filter((name) => !isLogDensity(name)), shown };
    };
    const [column, whole] = [figureOf(() => inspection.value), figureOf(overview)];
    return {
      overview: [
        whole("90% intervals", MEANINGS.intervals, drawIntervals, describeIntervals),
        whole("Effective sample sizes", MEANINGS.essBulk, drawSampleSizes, describeSampleSizes),
      ],
      columns: [
        column("Traces", MEANINGS.trace, drawTraces, describeTraces),
        column("Histograms", MEANINGS.histogram, drawHistograms, describeHistograms),
        column("Rank plots", MEANINGS.ranks, drawRanks, describeRanks),
        column("Autocorrelation", MEANINGS.autocorrelation, drawAutocorrelations, describeAutocorrelations),
      ],
    };
  }, [inspection, summary]);
  return (
    <>
      <VariablesTable inspected={inspected} />
      {count > FEWEST_FOR_OVERVIEW && (
        <div class="overview">
          {figures.overview.slice(0, hasChains ? 2 : 1).map((figure) => (
            <Figure key={figure.title} {...figure} />
          ))}
        </div>
      )}
      {count > PAGE_LENGTH + 1 && <Pager inspected={inspected} hasChains={hasChains} />}
      <div class={hasChains ? "portraits" : "portraits alone"} style={{ "--rows": rows }}>
        {figures.columns
          .filter(({ title }) => hasChains || title === "Histograms")
          .map((figure) => (
            <Figure key={figure.title} {...figure} />
          ))}
      </div>
    </>
  );
}

function Pager({ inspected, hasChains }: { inspected: Inspected; hasChains: boolean }) {
  const { names: all = [], portraits = [] } = inspected.inspection.value ?? {};
  const names = all.filter((name) => !isLogDensity(name));
  const first = Math.max(0, names.indexOf(portraits[0]?.name ?? ""));
  const go = (label: string, name: () => string | undefined, disabled = false) => (
    <button type="button" disabled={disabled} onClick={() => inspected.refocus({ first: name() })}>
      {label}
    </button>
  );
  const worst = (badness: (figures: Diagnostics) => number) => () =>
    greatest(names, (name) => {
      const figures = inspected.summary.peek()?.variables[name];
      return figures ? badness(figures) : Number.NaN;
    });
  return (
    <div class="toolbar pager">
      {go("Previous", () => names[Math.max(0, first - PAGE_LENGTH)], first === 0)}
      {go("Next", () => names[first + PAGE_LENGTH], first + PAGE_LENGTH >= names.length)}
      <small>
        {first + 1} to {first + PAGE_LENGTH} of {names.length}
      </small>
      {hasChains &&
        go(
          "Highest R-hat",
          worst(({ rhat }) => rhat),
        )}
      {hasChains &&
        go(
          "Lowest ESS",
          worst(({ essBulk }) => -essBulk),
        )}
    </div>
  );
}
