import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";
import type { Numbers, Range } from "../api/index.ts";
import { Problem } from "./Problem.tsx";
import { readNumber } from "./read-number.ts";
import { Region } from "./restrictions.tsx";

interface Props<Value> {
  /** For assistive technology, and shown unless there is a `caption`. */
  name: string;
  caption?: ComponentChildren;
  value: number | Numbers;
  /** The slider's ends. Without them there is only the field. A typed value may lie beyond them. */
  range?: Range;
  logarithmic?: boolean;
  whole?: boolean;
  /** The value is being chosen automatically. */
  dimmed?: boolean;
  read?: (text: string) => Value;
  onChange(value: number | Value): void;
  children?: ComponentChildren;
}

const NOTCHES = 200;
/** "0.3" passes through "0", which should not be run or complained of. */
const TYPING_MILLISECONDS = 300;

const written = (value: number) => (value !== 0 && Math.abs(value) < 1e-3 ? value.toExponential() : String(value));

/** A slider with a number field beside it. */
export function NumberControl<Value = number>({
  name,
  caption,
  value,
  range,
  logarithmic,
  whole,
  dimmed,
  read,
  onChange,
  children,
}: Props<Value>) {
  const id = useId();
  const typed = useSignal<string | undefined>(undefined);
  const complaint = useSignal<string | undefined>(undefined);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const values = typeof value === "number" ? [value] : Array.from(value);

  const commit = () => {
    if (timer.current === undefined) return;
    clearTimeout(timer.current);
    timer.current = undefined;
    try {
      if (typed.value?.trim()) onChange(read ? read(typed.value) : readNumber(typed.value, whole));
      complaint.value = undefined;
    } catch (error) {
      complaint.value = (error as Error).message;
    }
  };

  const warp = logarithmic ? Math.log : (plain: number) => plain;
  const [low = 0, high = 1] = range?.map(warp) ?? [];
  const slide = (notch: number) => {
    const warped = low + ((high - low) * notch) / NOTCHES;
    const decimals = Math.max(0, Math.min(100, 2 - Math.floor(Math.log10((high - low) / 2))));
    const rounded = Number(logarithmic ? Math.exp(warped).toPrecision(2) : warped.toFixed(decimals));
    typed.value = complaint.value = undefined;
    onChange(range?.[notch / NOTCHES] ?? (whole ? Math.round(rounded) : rounded));
  };
  // The thumb keeps its own notch while that still gives the value, or arrow keys could not cross a rounding step.
  const thumb = useRef({ notch: 0, held: false });
  const notch = thumb.current.held ? thumb.current.notch : (NOTCHES * (warp(values[0] ?? 0) - low)) / (high - low);

  return (
    <Region name={name}>
      <div class={["number", dimmed && "dimmed", values.length > 1 && "several"].filter(Boolean).join(" ")}>
        <span class="caption">
          <label for={id}>{caption ?? name}</label>
          {children}
        </span>
        {range && values.length === 1 && (
          <input
            type="range"
            aria-label={`${name} slider`}
            aria-valuetext={values.join(", ")}
            max={NOTCHES}
            value={notch}
            onInput={({ currentTarget }) => {
              thumb.current = { notch: currentTarget.valueAsNumber, held: document.activeElement === currentTarget };
              slide(currentTarget.valueAsNumber);
            }}
            onBlur={() => {
              thumb.current.held = false;
            }}
          />
        )}
        <input
          id={id}
          type="text"
          inputMode={read || (range?.[0] ?? 0) < 0 ? "text" : "decimal"}
          autocomplete="off"
          aria-label={name}
          aria-invalid={complaint.value !== undefined}
          value={typed.value ?? values.map(written).join(", ")}
          // A tuned value can change at any moment, but must not change under the student's cursor.
          onFocus={({ currentTarget }) => {
            typed.value = currentTarget.value;
          }}
          onInput={({ currentTarget }) => {
            typed.value = currentTarget.value;
            clearTimeout(timer.current);
            timer.current = setTimeout(commit, TYPING_MILLISECONDS);
          }}
          onKeyDown={({ key }) => key === "Enter" && commit()}
          onBlur={() => {
            commit();
            if (!complaint.value) typed.value = undefined;
          }}
        />
        <Problem message={complaint.value} />
      </div>
    </Region>
  );
}
