import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

/** Appears a few frames late, so that building the page is spread over several short tasks. */
export function Later({ frames, children }: { frames: number; children: ComponentChildren }) {
  const [waited, setWaited] = useState(0);
  useEffect(() => {
    if (waited < frames) setWaited(waited + 1);
  }, [waited, frames]);
  return waited < frames ? null : children;
}
