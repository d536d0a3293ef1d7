import { signal } from "@preact/signals";
import type { SamplerQuestion, SamplerVerdict } from "../../api/index.ts";
import { explained, INTERRUPTED, Remote } from "../../worker/remote.ts";
import type { Failure } from "../../worker/serve.ts";
import type { CheckWorker } from "./worker.ts";

/** An answer stays with its question, so that the page can tell when it is out of date. */
interface Answer {
  question: SamplerQuestion;
  verdict?: SamplerVerdict;
  failure?: Failure;
}

/** Asks one question at a time, in a worker that starts on first use. */
export class Checker {
  readonly answer = signal<Answer | undefined>(undefined);
  readonly isBusy = signal(false);
  readonly #worker = new Remote<CheckWorker>(
    () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
  );

  async check(question: SamplerQuestion): Promise<void> {
    if (this.#worker.isBusy) this.cancel();
    this.isBusy.value = true;
    try {
      this.answer.value = { question, verdict: await this.#worker.call("check", question) };
    } catch (error) {
      const failure = error as Failure;
      if (failure.message === INTERRUPTED) return;
      this.answer.value = { question, failure: explained(failure) };
    }
    this.isBusy.value = false;
  }

  /** Also frees the worker. The last answer stays. */
  cancel(): void {
    this.#worker.abandon(INTERRUPTED);
    this.isBusy.value = false;
  }
}
