import { useMemo } from "preact/hooks";
import { Plot } from "../plots/Plot.tsx";
import { count } from "../ui/format.ts";
import { NumberControl } from "../ui/NumberControl.tsx";
import { Problem } from "../ui/Problem.tsx";
import { Term } from "../ui/Term.tsx";
import { Tex } from "../ui/Tex.tsx";
import { describeCompared } from "./describe.ts";
import { comparedFigure } from "./figures.ts";
import type { Session } from "./session.ts";

export function Comparison({ session }: { session: Session }) {
  const [langevin, grid] = useMemo(
    () => [comparedFigure(session, "langevin"), comparedFigure(session, "grid")] as const,
    [session],
  );
  const { step, steps } = session.view.value;
  const found = session.player.comparison.value;
  return (
    <div class="comparison">
      <Plot title="Langevin draws" drawing={langevin} describe={() => describeCompared(session, "langevin")} />
      <Plot title="Grid draws" drawing={grid} describe={() => describeCompared(session, "grid")} />
      <div>
        <NumberControl
          name="compared step"
          caption={
            <>
              step <Tex source={"\\varepsilon"} />
            </>
          }
          value={step}
          range={[0.0001, 1]}
          logarithmic
          onChange={(value) => session.show({ step: value })}
        />
        <NumberControl
          name="compared steps"
          caption="number of steps"
          value={steps}
          range={[1, 1000]}
          logarithmic
          whole
          onChange={(value) => session.show({ steps: value })}
        />
      </div>
      {typeof found === "object" ? (
        <p class="distances">
          <Term meaning="Total variation between histograms: the share of draws that would have to change cells.">
            Distance
          </Term>{" "}
          between them: <b>{found.distance.toFixed(2)}</b>
          <br />
          Between two grid samples, for scale: <b>{found.baseline.toFixed(2)}</b>
          {found.diverged > 0 && <span class="problem"> {count(found.diverged)} chains flew off.</span>}
        </p>
      ) : (
        <Problem message={found} />
      )}
    </div>
  );
}
