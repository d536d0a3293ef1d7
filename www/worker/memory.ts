// How much memory each worker's core may take.

/** A worker's name says which of these it gets. One of a pool gets less, and one that holds the student's own file more. */
const MEGABYTES = new Map([
  ["pooled", 250],
  ["file", 1500],
]);

export const megabytesFor = (name: string): number => MEGABYTES.get(name) ?? 600;

export const isOutOfMemory = (message = ""): boolean => message.includes("MB of memory");
