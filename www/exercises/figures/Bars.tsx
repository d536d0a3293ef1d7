import { useRef } from "preact/hooks";

const WHOLE = 100;

/**
 * Sets one probability and scales the others to match. It works in hundredths,
 * so that the total is 1 and a bar can be exactly 0.
 */
export function withShare(values: number[], at: number, share: number): number[] {
  let left = WHOLE - Math.round(WHOLE * Math.max(0, Math.min(1, share)));
  const own = WHOLE - left;
  const others = values.map((value, index) => (index === at ? 0 : value));
  const weights = others.some(Boolean) ? others : values.map((_, index) => Number(index !== at));
  return weights.map((weight, index) => {
    const taken = weight && Math.round((left * weight) / weights.slice(index).reduce((sum, one) => sum + one));
    left -= taken;
    return (index === at ? own : taken) / WHOLE;
  });
}

const KEYS: Record<string, number> = {
  ArrowUp: 0.01,
  ArrowRight: 0.01,
  ArrowDown: -0.01,
  ArrowLeft: -0.01,
  PageUp: 0.1,
  PageDown: -0.1,
  Home: -1,
  End: 1,
};

/** A distribution whose bars can be dragged, or moved with the keys. */
export function Bars({ name, values, onChange }: { name: string; values: number[]; onChange(values: number[]): void }) {
  // A drag scales the others from where they were when it began, so that rounding cannot wear their ratio away.
  const before = useRef(values);
  const isDragging = useRef(false);
  const drag = (at: number, { currentTarget, clientY }: PointerEvent & { currentTarget: HTMLElement }) => {
    const { bottom, height } = currentTarget.getBoundingClientRect();
    onChange(withShare(before.current, at, (bottom - clientY) / height));
  };
  return (
    <fieldset class="bars" aria-label={name}>
      {values.map((value, at) => (
        <div key={at}>
          <div
            role="slider"
            tabIndex={0}
            aria-label={`${name}${at + 1}`}
            aria-orientation="vertical"
            aria-valuemin={0}
            aria-valuemax={1}
            aria-valuenow={value}
            onPointerDown={(event) => {
              before.current = values;
              // A finger drags by the bar's top. Anywhere else it taps, or scrolls the page.
              isDragging.current = event.pointerType !== "touch" || (event.target as Element).matches(".grip");
              if (!isDragging.current) return;
              event.currentTarget.setPointerCapture(event.pointerId);
              drag(at, event);
            }}
            onPointerMove={(event) =>
              isDragging.current && event.currentTarget.hasPointerCapture(event.pointerId) && drag(at, event)
            }
            onPointerUp={(event) => event.pointerType === "touch" && !isDragging.current && drag(at, event)}
            onKeyDown={(event) => {
              const change = KEYS[event.key];
              if (!change) return;
              event.preventDefault();
              onChange(withShare(values, at, value + change));
            }}
          >
            <div style={{ height: `${100 * value}%` }}>
              <span class="grip" />
            </div>
          </div>
          <span>
            <i>{name}</i>
            <sub>{at + 1}</sub> = {value.toFixed(2)}
          </span>
        </div>
      ))}
    </fieldset>
  );
}
