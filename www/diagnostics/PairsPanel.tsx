import "./diagnostics.css";
import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { isBounded } from "../api/unknown.ts";
import { Plot } from "../plots/Plot.tsx";
import type { Surface } from "../plots/surface.ts";
import { NameChoice } from "../ui/NameChoice.tsx";
import { Term } from "../ui/Term.tsx";
import { Toggle } from "../ui/Toggle.tsx";
import { describePairs } from "./describe.ts";
import { type Inspected, MOST_PAIRED } from "./inspection.ts";
import { MEANINGS } from "./meanings.ts";
import { drawPairs } from "./pairs.ts";

export function PairsPanel({ inspected }: { inspected: Inspected }) {
  const { inspection } = inspected;
  // As text, so that the controls are rebuilt when the names change and not with every new draw.
  const listed = useComputed(() =>
    JSON.stringify([inspection.value?.names ?? [], inspection.value?.pairs.map(({ name }) => name) ?? []]),
  );
  const [names, paired]: [string[], string[]] = JSON.parse(listed.value);
  const hasBounds = useComputed(() => inspection.value?.unknowns.some(isBounded)).value;
  const drawing = useMemo(
    () => (surface: Surface) => inspection.value && drawPairs(surface, inspection.value),
    [inspection],
  );
  const pair = (pairs: string[]) => inspected.refocus({ pairs });
  return (
    <>
      <div class="toolbar chips">
        <h2>
          <Term meaning={MEANINGS.pairs}>Pairs</Term>
        </h2>
        {paired.map((name) => (
          <button
            type="button"
            key={name}
            aria-label={`Remove ${name}`}
            disabled={paired.length <= 2}
            onClick={() => pair(paired.filter((other) => other !== name))}
          >
            {name} ×
          </button>
        ))}
        {paired.length < Math.min(MOST_PAIRED, names.length) && (
          <NameChoice
            label="add"
            none="…"
            value=""
            names={names.filter((name) => !paired.includes(name))}
            onChange={(name) => pair([...paired, name])}
          />
        )}
        {hasBounds && (
          <Toggle
            on={inspected.focus.value.samplerScale}
            title="Bounded unknowns on the log or logit scale that the sampler moves on."
            onChange={(samplerScale) => inspected.refocus({ samplerScale })}
          >
            sampler’s scale
          </Toggle>
        )}
      </div>
      <div class="pairs">
        <Plot title="Pairs" drawing={drawing} describe={() => inspection.value && describePairs(inspection.value)} />
      </div>
    </>
  );
}
