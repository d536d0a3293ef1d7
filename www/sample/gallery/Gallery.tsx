import "./gallery.css";
import { effect, signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Address } from "../../page/address.ts";
import { paint } from "../../plots/surface.ts";
import { theme } from "../../plots/theme.ts";
import { CloseButton, Dialog } from "../../ui/Dialog.tsx";
import { Problem } from "../../ui/Problem.tsx";
import { crashed, INTERRUPTED, Remote } from "../../worker/remote.ts";
import type { Failure } from "../../worker/serve.ts";
import { drawSketch } from "./draw-sketch.ts";
import { SCENES, type Scene } from "./scenes.ts";
import type { GalleryWorker, Sketch } from "./worker.ts";

const PICTURE = { width: 252, height: 150 };

/** Kept for the next time that the gallery is opened. */
const sketches = SCENES.map(() => signal<Sketch | undefined>(undefined));

export function Gallery({ address, onClose }: { address: Address; onClose(): void }) {
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    const worker = new Remote<GalleryWorker>(
      () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
    );
    // One at a time, so that a worker which dies costs only its own picture.
    void (async () => {
      for (const [at, sketch] of sketches.entries()) {
        try {
          sketch.value ??= await worker.call("sketch", SCENES[at] as Scene, PICTURE);
        } catch (failure) {
          if ((failure as Failure).message === INTERRUPTED) return;
          setProblem(crashed(failure as Failure, "A scene without a picture still opens.").message);
        }
      }
    })();
    return () => worker.abandon(INTERRUPTED);
  }, []);
  const open = ({ experiment, view }: Scene) => {
    onClose();
    void address.visit({ experiment: { chains: 4, warmup: 1000, seed: 1, ...experiment }, view });
    scrollTo(0, 0);
  };
  return (
    <Dialog class="gallery" label="Gallery" onClose={onClose}>
      <CloseButton />
      <h2>Gallery</h2>
      <p class="hint">Each scene is a real run, and you can change anything in it. Back returns to your own work.</p>
      <Problem message={problem} />
      <ul>
        {SCENES.map((scene, at) => (
          <li key={scene.title}>
            <button type="button" onClick={() => open(scene)}>
              <Picture at={at} />
              <strong>{scene.title}</strong>
              <span class="hint">{scene.lesson}</span>
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

function Picture({ at }: { at: number }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(
    () =>
      effect(() => {
        const sketch = sketches[at]?.value;
        // A card can be wider than its picture, which is then stretched.
        if (sketch)
          paint(canvas.current as HTMLCanvasElement, PICTURE, 1.5 * devicePixelRatio, theme.value, (surface) =>
            drawSketch(surface, sketch),
          );
      }),
    [at],
  );
  return <canvas ref={canvas} width={0} style={{ aspectRatio: `${PICTURE.width} / ${PICTURE.height}` }} />;
}
