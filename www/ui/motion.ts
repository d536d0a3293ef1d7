// For a reader who has asked their device for less motion, nothing plays until they say so.

import type { ReadonlySignal, Signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

export const wantsLessMotion = (): boolean => matchMedia("(prefers-reduced-motion: reduce)").matches;

interface Session {
  running: ReadonlySignal<unknown>;
  work: ReadonlySignal<{ key: string } | undefined>;
}

/** Pauses each run that the session opens. Returns what plays it after all, unless the reader has taken over. */
export function useStillStart({ running, work }: Session, playing: Signal<boolean>, isWanted = true): () => void {
  const isHeld = useRef(false);
  useLayoutEffect(() => {
    const stops = [
      running.subscribe(() => {
        if (!isWanted || work.peek()?.key !== "link" || !wantsLessMotion()) return;
        playing.value = false;
        isHeld.current = true;
      }),
      playing.subscribe(() => {
        if (playing.peek()) isHeld.current = false;
      }),
    ];
    return () => stops.forEach((stop) => void stop());
  }, [running, work, playing, isWanted]);
  return () => {
    if (isHeld.current) playing.value = true;
  };
}
