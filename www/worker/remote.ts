// The page's side of a call to a worker.

import type { Call, Failure, Reply } from "./serve.ts";

/** A worker that keeps a change waiting this long is abandoned, with this message. */
export const PATIENCE_MILLISECONDS = 2500;
export const INTERRUPTED = "interrupted";

type Method<Methods, Name extends keyof Methods> = Extract<Methods[Name], (...parameters: never[]) => unknown>;

/** Calls reject with a `Failure`. After a fatal one, the next call goes to a new worker. */
export class Remote<Methods> {
  readonly #create: () => Worker;
  readonly #onIdleDeath: (failure: Failure) => void;
  #worker: Worker | undefined;
  #waiting: ((reply: Reply) => void)[] = [];

  /** `onIdleDeath` hears of a worker that dies with no call waiting to tell of it. */
  constructor(create: () => Worker, onIdleDeath: (failure: Failure) => void = () => {}) {
    this.#create = create;
    this.#onIdleDeath = onIdleDeath;
  }

  call<Name extends keyof Methods & string>(
    method: Name,
    ...parameters: Parameters<Method<Methods, Name>>
  ): Promise<Awaited<ReturnType<Method<Methods, Name>>>> {
    this.#worker ??= this.#launch();
    this.#worker.postMessage({ method, parameters } satisfies Call);
    return new Promise((resolve, reject) => {
      this.#waiting.push((reply) => ("value" in reply ? resolve(reply.value as never) : reject(reply.failure)));
    });
  }

  get isBusy(): boolean {
    return this.#waiting.length > 0;
  }

  /** Stops the worker in the middle of whatever it is doing. */
  abandon(message: string): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    const failure: Failure = { message, fatal: true };
    for (const settle of this.#waiting.splice(0)) settle({ failure });
  }

  #launch(): Worker {
    const worker = this.#create();
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("failure" in data && data.failure.fatal) this.abandon(data.failure.message);
      else this.#waiting.shift()?.(data);
    };
    const die = (message: string) => {
      const wasIdle = !this.isBusy;
      this.abandon(message);
      if (wasIdle) this.#onIdleDeath({ message, fatal: true });
    };
    worker.onerror = (event) => {
      event.preventDefault();
      if (worker === this.#worker) die(event.message || "its script could not be loaded");
    };
    worker.onmessageerror = () => die("its answer could not be read");
    return worker;
  }
}

/** A fatal failure in words for the student, with any `advice` on how to go on. */
export function crashed({ message }: Failure, advice = ""): Failure {
  const cause = message.replace(/^Uncaught |\.$/g, "");
  return {
    message: `Mixwell’s engine stopped: ${cause}. It has been replaced, and your work is kept. ${advice}`.trim(),
  };
}

/** Any failure in words for the student. Bad input is in such words already. */
export const explained = (failure: Failure, advice?: string): Failure =>
  failure.fatal ? crashed(failure, advice) : failure;

export const TRY_RESET = "Press Reset to start the run again.";
