import type { Slider } from "../api/index.ts";
import { suitsLogScale } from "../plots/window.ts";
import { NumberControl } from "../ui/NumberControl.tsx";
import { Tex } from "../ui/Tex.tsx";
import type { Session } from "./session.ts";

/** A text can declare thousands, and that many controls would hold up the page. */
const MOST_SLIDERS = 24;

/** The sliders of a target, or with `steps` those of code, where a wide range is best moved through by ratios. */
export function Sliders({ session, sliders, steps }: { session: Session; sliders: Slider[]; steps?: boolean }) {
  const values = new Map(Object.entries(session.experiment.value.sliders ?? {}));
  return (
    <>
      {sliders.slice(0, MOST_SLIDERS).map(({ name, symbol, written, low, high, whole }) => (
        <NumberControl
          key={name}
          name={name}
          caption={<Tex source={symbol} />}
          value={values.get(name) ?? written}
          range={[low, high]}
          whole={whole}
          logarithmic={steps && suitsLogScale([low, high])}
          onChange={(value) =>
            session.change("sliders", `slider ${name}`, { sliders: Object.fromEntries([...values, [name, value]]) })
          }
        />
      ))}
      {sliders.length > MOST_SLIDERS && <p class="hint">Only the first {MOST_SLIDERS} sliders are shown.</p>}
    </>
  );
}
