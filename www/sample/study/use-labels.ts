import { type ReadonlySignal, useSignal } from "@preact/signals";

/** The latest labels as a signal that changes only when they do, so that the plots are not drawn again for nothing. */
export function useLabels<Labels>(latest: Labels): ReadonlySignal<Labels> {
  const labels = useSignal(latest);
  if (JSON.stringify(latest) !== JSON.stringify(labels.peek())) labels.value = latest;
  return labels;
}
