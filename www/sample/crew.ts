// Steps a run, and lends its chains to workers on the other cores once that would pay. The draws stay the same.

import type { Experiment, Run } from "../api/index.ts";
import { Remote } from "../worker/remote.ts";
import { stepUntil } from "../worker/step-until.ts";
import type { CrewWorker } from "./crew-worker.ts";

const MOST_WORKERS = 7;
/** Workers are called on after this much unbroken work, so that dragging a slider never starts any. */
const BUSY_MILLISECONDS = 150;
/** Each number that a chain brings back costs about a third of this, so cheaper iterations stay here. */
const WORTHWHILE_MILLISECONDS_A_NUMBER = 1e-4;
/** Long enough for shares of unequal cost to even out, and short enough for Pause to answer at once. */
const LOAN_MILLISECONDS = 25;

export class Crew {
  readonly #workers: Remote<CrewWorker>[] = [];
  #experiment: Experiment | undefined;
  /** Those that hold a copy of the present run. Undefined until they are asked to. */
  #ready: Set<Remote<CrewWorker>> | undefined;
  /** Since there was last time to spare. */
  #busy = { milliseconds: 0, iterations: 0 };
  #millisecondsAnIteration = 0;

  turnTo(experiment: Experiment): void {
    // One that is still preparing would keep a core from the new run.
    for (const worker of this.#workers) if (worker.isBusy) worker.abandon("it is not needed");
    [this.#experiment, this.#ready, this.#busy] = [experiment, undefined, { milliseconds: 0, iterations: 0 }];
  }

  /** Returns the iterations that there was no time for. */
  async stepUntil(deadline: number, iterations: number, run: Run): Promise<number> {
    if (iterations <= 0) return 0;
    const began = performance.now();
    const workers = [...(this.#ready ?? [])];
    const loan = Math.min(iterations, run.lendable(), Math.ceil(LOAN_MILLISECONDS / this.#millisecondsAnIteration));
    if (workers.length > 0 && loan > 0 && began < deadline) {
      await this.#lend(run, workers, loan);
      // An average, since the cost of one iteration can vary a hundredfold. A rise counts at once.
      const cost = (performance.now() - began) / loan;
      this.#millisecondsAnIteration = Math.max(cost, (cost + 3 * this.#millisecondsAnIteration) / 4);
      return run.progress().live > 0 ? iterations - loan : 0;
    }
    const left = stepUntil(deadline, iterations, (chunk) => {
      run.step(chunk);
      return run.progress().live > 0;
    });
    if (left === 0) this.#busy = { milliseconds: 0, iterations: 0 };
    else if (!this.#ready) this.#noteWork(run, performance.now() - began, iterations - left);
    return left;
  }

  async #lend(run: Run, workers: Remote<CrewWorker>[], iterations: number): Promise<void> {
    const shares = run.lend(workers.length + 1);
    const away = workers.map((worker, at) =>
      worker.call("travel", shares[at + 1] as Uint8Array, iterations).catch(() => void this.#ready?.delete(worker)),
    );
    const journeys = [run.travel(shares[0] as Uint8Array, iterations), ...(await Promise.all(away))];
    run.collect(
      shares.map((share, at) => journeys[at] ?? run.travel(share, iterations)),
      iterations,
    );
  }

  #noteWork(run: Run, milliseconds: number, iterations: number): void {
    this.#busy.milliseconds += milliseconds;
    this.#busy.iterations += iterations;
    if (this.#busy.milliseconds < BUSY_MILLISECONDS || run.lendable() === 0) return;
    const { chains } = run.progress();
    this.#millisecondsAnIteration = this.#busy.milliseconds / Math.max(1, this.#busy.iterations);
    this.#busy = { milliseconds: 0, iterations: 0 };
    const numbers = chains * (run.names().length + 2);
    if (this.#millisecondsAnIteration > WORTHWHILE_MILLISECONDS_A_NUMBER * numbers) this.#prepare(chains);
  }

  #prepare(chains: number): void {
    const ready = new Set<Remote<CrewWorker>>();
    this.#ready = ready;
    for (let at = 0; at < Math.min(navigator.hardwareConcurrency - 1, chains - 1, MOST_WORKERS); at++) {
      const create = () => new Worker(new URL("./crew-worker.ts", import.meta.url), { type: "module", name: "pooled" });
      const worker: Remote<CrewWorker> = this.#workers[at] ?? new Remote(create, () => this.#ready?.delete(worker));
      this.#workers[at] = worker;
      // One that cannot start is only missed for its speed.
      worker.call("prepare", this.#experiment as Experiment).then(
        () => ready.add(worker),
        () => {},
      );
    }
  }
}
