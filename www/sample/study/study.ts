// Spreads the trials of a comparison or a sweep over a pool of workers.

import { signal } from "@preact/signals";
import { isOutOfMemory } from "../../worker/memory.ts";
import { explained, INTERRUPTED, Remote } from "../../worker/remote.ts";
import type { Failure } from "../../worker/serve.ts";
import type { Outcome, TrialPlan } from "./trial.ts";
import type { TrialWorker } from "./worker.ts";

export interface Result {
  done: number;
  outcome?: Outcome;
  problem?: string;
}

const MOST_WORKERS = 8;

const remote = (name: string) =>
  new Remote<TrialWorker>(() => new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name }));

export class Study {
  readonly results = signal<Result[]>([]);
  readonly status = signal<"running" | "finished" | "cancelled">("finished");

  readonly #workers = Array.from(
    { length: Math.min(MOST_WORKERS, Math.max(2, navigator.hardwareConcurrency - 1)) },
    () => remote("pooled"),
  );
  /** Takes, one at a time, the trials that need more memory than a pool can give each of its workers. */
  readonly #roomy = remote("");
  /** Finished trials, so that changing one contender does not run the others again. */
  #finished = new Map<string, Result>();
  #keys: string[] = [];
  #round = 0;

  /** Names the trials that are to run next. Those with the same key have the same outcome. */
  expect(keys: string[]): void {
    this.cancel();
    this.#keys = keys;
    this.#finished = new Map([...this.#finished].filter(([key]) => keys.includes(key)));
    this.results.value = keys.map((key) => this.#finished.get(key) ?? { done: 0 });
    this.status.value = "running";
  }

  /** Runs the expected trials, unless they have been cancelled since. */
  async run(plans: TrialPlan[]): Promise<void> {
    if (this.status.peek() !== "running") return;
    const round = this.#round;
    const waiting = [...this.#keys.entries()].filter(([, key]) => !this.#finished.has(key));
    const large: typeof waiting = [];
    const work = async (worker: Remote<TrialWorker>, queue: typeof waiting) => {
      for (let next = queue.shift(); next && round === this.#round; next = queue.shift()) {
        const [at, key] = next;
        for await (const change of perform(worker, plans[at] as TrialPlan)) {
          if (round !== this.#round) return;
          if (queue !== large && isOutOfMemory(change.problem)) {
            large.push(next);
            break;
          }
          const result = { ...this.results.peek()[at], ...change };
          this.results.value = this.results.peek().with(at, result);
          if (result.done === 1 && !result.problem) this.#finished.set(key, result);
        }
      }
    };
    await Promise.all(this.#workers.map((worker) => work(worker, waiting)));
    await work(this.#roomy, large);
    if (round === this.#round) this.status.value = "finished";
  }

  /** What has been found so far stays. */
  cancel(): void {
    this.#round += 1;
    for (const worker of [...this.#workers, this.#roomy]) if (worker.isBusy) worker.abandon(INTERRUPTED);
    if (this.status.peek() === "running") this.status.value = "cancelled";
  }

  /** Frees the workers. The next run starts new ones. */
  rest(): void {
    this.cancel();
    for (const worker of [...this.#workers, this.#roomy]) worker.abandon(INTERRUPTED);
  }
}

async function* perform(worker: Remote<TrialWorker>, plan: TrialPlan): AsyncGenerator<Result> {
  try {
    await worker.call("begin", plan);
    yield { done: 0 };
    for (let done = 0; done < 1;) {
      const progress = await worker.call("advance");
      done = progress.done;
      yield progress;
    }
  } catch (thrown) {
    const failure = thrown as Failure;
    yield { done: 1, outcome: undefined, problem: explained(failure).message };
  }
}
