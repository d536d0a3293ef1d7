import { effect, type Signal } from "@preact/signals";

const PAUSE_MILLISECONDS = 400;

/** Keeps `copy` equal to what `read` gives, a little late, so that it costs nothing in most frames. Returns what stops it. */
export function followSlowly<Value>(read: () => Value, copy: Signal<Value>): () => void {
  let stopWatching = () => {};
  let timer = setTimeout(refresh, PAUSE_MILLISECONDS);
  function refresh(): void {
    stopWatching();
    let isRead = false;
    // The second run reads no signal, so there is no third.
    stopWatching = effect(() => {
      if (isRead) timer = setTimeout(refresh, PAUSE_MILLISECONDS);
      else copy.value = read();
      isRead = true;
    });
  }
  return () => {
    clearTimeout(timer);
    stopWatching();
  };
}
