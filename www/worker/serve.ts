// The worker's side of a call from the page.

import { core } from "../api/core.ts";
import { type InputError, init } from "../api/index.ts";
import { megabytesFor } from "./memory.ts";

export interface Call {
  method: string;
  parameters: unknown[];
}

/** A cloned Error loses its extra fields, so it travels as plain data. */
export interface Failure {
  message: string;
  line?: number;
  column?: number;
  length?: number;
  field?: string;
  /** The core cannot be trusted any more, and the worker must be replaced. */
  fatal?: boolean;
}

export type Reply = { value: unknown } | { failure: Failure };

/** A trap leaves its object borrowed, and freeing that object then hides the trap behind a plain Error. */
const AFTER_A_TRAP = /^(attempted to take ownership|recursive use of an object)/;

/** Bad input is always a plain Error. Anything else is a trap or a fault of ours. */
export function isBadInput(error: unknown): error is InputError {
  const { name, message } = error as Error;
  return name === "Error" && !AFTER_A_TRAP.test(message);
}

function unloaded({ message }: Error): never {
  throw new TypeError(`it could not be loaded (${message}), and it needs WebAssembly with SIMD`);
}

/** Answers calls of `methods`, in the order in which they arrive. */
export function serve(methods: object, loadFor: (call: Call) => Promise<void> = init): void {
  const answer = async (data: Call) => {
    try {
      await loadFor(data).catch(unloaded);
      core().limitMemory(megabytesFor(self.name));
      const value = await Reflect.get(methods, data.method).apply(methods, data.parameters);
      self.postMessage({ value } satisfies Reply);
    } catch (error) {
      const { message, line, column, length, field } = error as InputError;
      self.postMessage({
        failure: { message, line, column, length, field, fatal: !isBadInput(error) },
      } satisfies Reply);
    }
  };
  let latest = Promise.resolve();
  self.onmessage = ({ data }: MessageEvent<Call>) => {
    latest = latest.then(() => answer(data));
  };
}
