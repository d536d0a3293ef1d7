import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Range } from "../api/index.ts";
import { NumberControl } from "../ui/NumberControl.tsx";
import { readNumber } from "../ui/read-number.ts";

interface Props {
  playing: Signal<boolean>;
  /** Only Reset can do anything. */
  ended: boolean;
  speed: number;
  speeds: Range;
  onSpeed(speed: number): void;
  onPause?(): void;
  onStep(): void;
  onReset(): void;
  /** Where the run has got to. */
  children: ComponentChildren;
}

function readSpeed(text: string): number {
  const speed = readNumber(text, true);
  if (speed > 0 && Number.isFinite(speed)) return speed;
  throw new Error("The speed must be above 0. To stop, press Pause.");
}

export function PlayControls({ playing, ended, speed, speeds, onSpeed, onPause, onStep, onReset, children }: Props) {
  const toggle = () => {
    if (playing.value) onPause?.();
    playing.value = !playing.value;
  };
  return (
    <div class="transport">
      <button type="button" class="primary play" disabled={ended} onClick={toggle}>
        {playing.value ? "Pause" : "Play"}
      </button>
      <button type="button" disabled={ended} onClick={onStep}>
        Step
      </button>
      <button type="button" onClick={onReset}>
        Reset
      </button>
      <NumberControl
        name="speed"
        caption="steps/s"
        value={speed}
        range={speeds}
        logarithmic
        read={readSpeed}
        onChange={onSpeed}
      />
      <span class="position">{children}</span>
    </div>
  );
}
