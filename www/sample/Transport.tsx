import { useComputed } from "@preact/signals";
import { compact, count } from "../ui/format.ts";
import { NumberControl } from "../ui/NumberControl.tsx";
import { readNumber } from "../ui/read-number.ts";
import type { Session } from "./session.ts";
import { FASTEST_ANIMATED, SPEEDS } from "./view.ts";

function readSpeed(text: string): number {
  const speed = readNumber(text, true);
  if (speed > 0 && Number.isFinite(speed)) return speed;
  throw new Error("The speed must be above 0. To stop, press Pause.");
}

export function Transport({ session }: { session: Session }) {
  const { player } = session;
  const playing = player.playing.value;
  const speed = useComputed(() => session.view.value.speed).value;
  const ended = useComputed(() => !player.ready.value || player.frame.value?.progress.live === 0).value;
  const warming = useComputed(() => {
    const { iteration = 0, warmup = 0 } = player.frame.value?.progress ?? {};
    return iteration < warmup;
  });
  // Passed on as a signal, so that only its text changes with each frame.
  const position = useComputed(() => {
    const { iteration = 0, warmup = 0 } = player.frame.value?.progress ?? {};
    return warming.value ? `Warm-up ${count(iteration)} of ${count(warmup)}` : `Iteration ${count(iteration - warmup)}`;
  });

  return (
    <>
      <div class="transport">
        <button type="button" class="primary play" disabled={ended} onClick={() => (player.playing.value = !playing)}>
          {playing ? "Pause" : "Play"}
        </button>
        <button type="button" disabled={ended} onClick={() => player.step()}>
          Step
        </button>
        <button type="button" onClick={() => session.reset()}>
          Reset
        </button>
        <NumberControl
          name="speed"
          caption="steps/s"
          value={speed}
          range={SPEEDS}
          logarithmic
          read={readSpeed}
          onChange={(value) => session.show({ speed: value })}
        />
        <span class="position">
          <span data-testid="position">{position}</span>
          {warming.value && !ended && session.watchesWarmup.value && (
            <button type="button" class="quiet" onClick={() => player.skipWarmup()}>
              skip
            </button>
          )}
        </span>
      </div>
      <StepWords session={session} />
    </>
  );
}

function StepWords({ session: { player, view } }: { session: Session }) {
  const story = player.story.value;
  const shown = useComputed(() => Math.ceil(player.told.value)).value;
  if (!story) {
    const rate = player.playing.value && view.value.speed > FASTEST_ANIMATED ? player.drawsPerSecond.value : 0;
    return (
      <p class="step-words hint">
        {rate > 0 && `${compact(rate)} draws a second. `}Press Step, or slow down, to see one step in parts.
      </p>
    );
  }
  return (
    <ol class="step-words" aria-label="This step">
      <li style={{ color: `var(--chain-${story.chain % 8})` }}>Chain {story.chain + 1}</li>
      {story.parts.map(({ shape, words }, at) => (
        <li key={at} class={at < shown ? shape : "untold"}>
          {words}
        </li>
      ))}
    </ol>
  );
}
