// The browser's storage, which may be refused altogether, or be full.

/** Undefined if it fails. Even naming a storage can throw, so that is done in here. */
export function attempt<Value>(
  kind: "localStorage" | "sessionStorage",
  use: (storage: Storage) => Value,
): Value | undefined {
  try {
    return use(globalThis[kind]);
  } catch {
    return undefined;
  }
}

/** Keeps a value for as long as the tab is open. */
export function keep(name: string, value: unknown): void {
  attempt("sessionStorage", (storage) => storage.setItem(`mixwell ${name}`, JSON.stringify(value)));
}

export function kept<Value>(name: string): Value | undefined {
  return attempt("sessionStorage", (storage) => JSON.parse(storage.getItem(`mixwell ${name}`) ?? "null") ?? undefined);
}
