import { useSignal } from "@preact/signals";
import { useId, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Crosshair } from "./crosshair.ts";
import type { Gestures } from "./gestures.ts";
import { valuesAt } from "./pan-zoom.ts";
import { followPointers } from "./pointers.ts";
import { readOff } from "./words.ts";

/** Lies over a plot, and takes its pointers and keys. `gestures` must stay the same object. */
export function GestureLayer({ gestures }: { gestures: Gestures }) {
  const id = useId();
  const element = useRef<HTMLDivElement>(null);
  const crosshair = useMemo(() => new Crosshair(gestures), [gestures]);
  const isKeyed = useSignal(false);
  useLayoutEffect(() => {
    const unmounted = new AbortController();
    followPointers(element.current as HTMLElement, gestures, unmounted.signal);
    return () => unmounted.abort();
  }, [gestures]);

  const leave = () => {
    crosshair.lift();
    isKeyed.value = false;
  };
  const press = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !crosshair.press(event)) return;
    event.preventDefault();
    isKeyed.value = true;
  };
  const effect = gestures.brush ? (crosshair.isDown.value ? "lifts the brush" : "paints") : gestures.click?.effect;
  return (
    <div
      ref={element}
      class={gestures.brush ? "gestures painting" : "gestures"}
      // A screen reader keeps the arrow keys for itself in any other role.
      role="application"
      aria-label="Crosshair"
      aria-describedby={id}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes keys.
      tabIndex={0}
      onFocus={({ currentTarget }) => (isKeyed.value = currentTarget.matches(":focus-visible"))}
      onBlur={leave}
      onPointerDownCapture={leave}
      onKeyDown={press}
    >
      <div aria-live="polite">{isKeyed.value && <Position {...{ crosshair, gestures }} />}</div>
      <p id={id} class="keys" hidden={!isKeyed.value}>
        Arrows move. {effect && `Enter ${effect}. `}Shift and arrows pan. + and − zoom, and 0 fits.
      </p>
    </div>
  );
}

function Position({ crosshair, gestures }: { crosshair: Crosshair; gestures: Gestures }) {
  const [framing, place] = [gestures.panZoom.framing(), crosshair.place];
  const values = valuesAt(framing, place);
  const isOnTheRight = place[0] > framing.plot.left + framing.plot.width / 2;
  return (
    <div
      class={["crosshair", crosshair.isDown.value && "down", isOnTheRight && "right"].filter(Boolean).join(" ")}
      style={{ left: `${place[0]}px`, top: `${place[1]}px` }}
    >
      <span>
        {framing.window.map((range, axis) => readOff(values[axis] ?? 0, range)).join(", ")}
        {crosshair.isDown.value && ", painting"}
      </span>
    </div>
  );
}
