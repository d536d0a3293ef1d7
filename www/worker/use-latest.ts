import { useEffect, useRef, useState } from "preact/hooks";
import type { Failure } from "./serve.ts";

interface Latest<Value> {
  /** The last that succeeded. It stays while the next is on its way, or has failed. */
  value?: Value;
  failure?: Failure;
  /** What it was asked for. */
  key?: string;
}

/** Asks again whenever `key` changes, but one question at a time, so a dragged slider builds no queue. */
export function useLatest<Value>(key: string | undefined, ask: () => Promise<Value>): Latest<Value> {
  const [latest, setLatest] = useState<Latest<Value>>({});
  const isAsking = useRef(false);
  useEffect(() => {
    if (key === undefined || key === latest.key || isAsking.current) return;
    isAsking.current = true;
    const settle = (next: Latest<Value>) => {
      isAsking.current = false;
      setLatest({ ...next, key });
    };
    ask().then(
      (value) => settle({ value }),
      (failure) => settle({ value: latest.value, failure }),
    );
  });
  return latest;
}
