// The worker's side of a call from the page.

import { type InputError, init } from "../api/index.ts";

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

/** Bad input is always a plain Error. Anything else is a trap or a fault of ours. */
export function isBadInput(error: unknown): error is InputError {
  return (error as Error).name === "Error";
}

/** Answers calls of `methods`, in the order in which they arrive. */
export function serve(methods: object, loadFor: (call: Call) => Promise<void> = init): void {
  const answer = async (data: Call) => {
    try {
      await loadFor(data);
      self.postMessage({
        value: await Reflect.get(methods, data.method).apply(methods, data.parameters),
      } satisfies Reply);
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
