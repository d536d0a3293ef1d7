/** Short enough for 60 updates a second, and for Pause to answer at once. */
export const BATCH_MILLISECONDS = 11;

/** Steps in growing chunks, and returns the iterations that there was no time for. `step` says whether to go on. */
export function stepUntil(deadline: number, iterations: number, step: (iterations: number) => boolean): number {
  for (let left = iterations, chunk = 1; left > 0;) {
    const began = performance.now();
    if (began > deadline) return left;
    if (!step(Math.min(chunk, left))) break;
    left -= chunk;
    if (performance.now() - began < 0.5) chunk *= 2;
  }
  return 0;
}
