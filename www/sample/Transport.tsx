import { useComputed } from "@preact/signals";
import { PlayControls } from "../page/PlayControls.tsx";
import { compact, count } from "../ui/format.ts";
import type { Session } from "./session.ts";
import { FASTEST_ANIMATED, SPEEDS } from "./view.ts";

export function Transport({ session, tellsSteps = true }: { session: Session; tellsSteps?: boolean }) {
  const { player } = session;

  const speed = useComputed(() => session.view.value.speed).value;
  const ended = useComputed(() => !player.ready.value || player.frame.value?.progress.live === 0).value;
  const warming = useComputed(() => {
    const { iteration = 0, warmup = 0 } = player.frame.value?.progress ?? {};
    return iteration < warmup;
  });
  // Passed on as a signal, so that only its text changes with each frame.
  const position = useComputed(() => {
    const { iteration = 0, warmup = 0, finished } = player.frame.value?.progress ?? {};
    if (finished) return `Iteration ${count(iteration)}: finished`;
    return warming.value ? `Warm-up ${count(iteration)} of ${count(warmup)}` : `Iteration ${count(iteration - warmup)}`;
  });

  return (
    <>
      <PlayControls
        playing={player.playing}
        ended={ended}
        speed={speed}
        speeds={SPEEDS}
        onSpeed={(value) => session.show({ speed: value })}
        onPause={() => player.haltWarmup()}
        onStep={() => player.step()}
        onReset={() => session.reset()}
      >
        <span data-testid="position">{position}</span>
        {warming.value && !ended && session.watchesWarmup.value && (
          <button type="button" class="quiet" onClick={() => player.skipWarmup()}>
            skip
          </button>
        )}
      </PlayControls>
      {tellsSteps && <StepWords session={session} />}
    </>
  );
}

function StepWords({ session: { player, view } }: { session: Session }) {
  const story = player.story.value;
  const shown = useComputed(() => Math.ceil(player.told.value)).value;
  const member = useComputed(() => player.frame.value?.progress.member).value;
  const finished = useComputed(() => player.frame.value?.progress.finished).value;
  if (finished && !story) return <p class="step-words hint">These are its draws. Press Reset to see it again.</p>;
  const subject = member ? `${member.charAt(0).toUpperCase()}${member.slice(1)}` : "Chain";
  if (!story) {
    const rate =
      !member && player.playing.value && view.value.speed > FASTEST_ANIMATED ? player.drawsPerSecond.value : 0;
    return (
      <p class="step-words hint">
        {rate > 0 && `${compact(rate)} draws a second. `}Press Step, or slow down, to see one step in parts.
      </p>
    );
  }
  return (
    <ol class="step-words" aria-label="This step">
      <li class="in-own-colour" style={{ "--own": `var(--chain-${member ? 0 : story.chain % 8})` }}>
        {story.isOfAll ? `${subject}s` : `${subject} ${story.chain + 1}`}
      </li>
      {story.parts.map(
        ({ shape, words }, at) =>
          words && (
            <li key={at} class={at < shown ? shape : "untold"}>
              {words}
            </li>
          ),
      )}
    </ol>
  );
}
