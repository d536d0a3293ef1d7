import { useComputed } from "@preact/signals";
import { least } from "d3-array";
import { PlayControls } from "../page/PlayControls.tsx";
import { count } from "../ui/format.ts";
import { NumberControl } from "../ui/NumberControl.tsx";
import type { Session } from "./session.ts";
import { SPEEDS } from "./view.ts";

export function Timeline({ session }: { session: Session }) {
  const ended = useComputed(() => {
    const { stopped, iteration = 0 } = session.player.progress.value ?? {};
    return Boolean(stopped) || session.isBlank.value || iteration >= session.player.last.value;
  }).value;
  const position = useComputed(() => `Iteration ${count(session.player.progress.value?.shown ?? 0)}`);
  return (
    <>
      <PlayControls
        playing={session.player.playing}
        ended={ended}
        speed={session.view.value.speed}
        speeds={SPEEDS}
        onSpeed={(speed) => session.show({ speed })}
        onStep={() => session.player.step()}
        onReset={() => session.reset()}
      >
        <span data-testid="position">{position}</span>
      </PlayControls>
      <Snapshots session={session} />
    </>
  );
}

function Snapshots({ session }: { session: Session }) {
  const snapshots = session.player.snapshots.value;
  const [first = 0, latest = 0] = [snapshots[0], snapshots.at(-1)];
  const goBack = (wanted: number) => {
    // The latest iteration is no snapshot: the worker may have gone past it already.
    const nearest = least(snapshots, (iteration) => Math.abs(iteration - wanted));
    session.player.playing.value = false;
    session.player.snapshot.value = nearest === latest ? undefined : nearest;
  };
  return (
    <div class="snapshots">
      <NumberControl
        name="look back"
        value={session.player.snapshot.value ?? latest}
        range={[first, Math.max(first + 1, latest)]}
        whole
        onChange={goBack}
      />
    </div>
  );
}
