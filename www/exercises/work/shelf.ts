// Named values that are kept in the browser, and shared between its tabs.

import { computed, type Signal, signal } from "@preact/signals";
import { attempt } from "../../page/storage.ts";

/** The keys that could not be written, with their shelves. Every later write tries them again. */
const unsaved = signal(new Map<string, () => boolean>());
export const hasUnsavedWork = computed(() => unsaved.value.size > 0);

export const isStorageRefused = (): boolean => attempt("localStorage", (storage) => storage.length) === undefined;

/**
 * Each value has a key of its own. So two tabs that change different answers cannot undo one another,
 * and a picture that does not fit cannot keep an answer from being saved.
 */
export class Shelf<Value> {
  readonly #prefix: string | undefined;
  readonly #check: (stored: unknown) => Value | undefined;
  readonly #values = new Map<string, Signal<Value | undefined>>();
  readonly #names = new Set<string>();
  /** Tells whoever has read `all` of a new name. */
  readonly #count = signal(0);

  /** With no `place`, nothing is stored. */
  constructor(place: string | undefined, check: (stored: unknown) => Value | undefined) {
    this.#prefix = place && `mixwell ${place} `;
    this.#check = check;
    if (!place) return;
    const readAll = () => {
      for (const key of attempt("localStorage", Object.keys) ?? []) this.#read(key);
    };
    readAll();
    addEventListener("storage", ({ key }) => key && this.#read(key));
    // A page that Back restores from memory has missed what happened meanwhile.
    addEventListener("pageshow", ({ persisted }) => persisted && readAll());
  }

  get(name: string): Value | undefined {
    return this.#signal(name).value;
  }

  all(): Map<string, Value> {
    const present = [...this.#names].slice(0, this.#count.value).flatMap((name) => {
      const value = this.get(name);
      return value === undefined ? [] : [[name, value] as const];
    });
    return new Map(present);
  }

  set(name: string, value: Value | undefined): void {
    this.#show(name, value);
    if (!this.#prefix) return;
    const key = this.#prefix + name;
    const write = () =>
      attempt("localStorage", (storage) => {
        if (value === undefined) storage.removeItem(key);
        else storage.setItem(key, JSON.stringify(value));
        return true;
      }) ?? false;
    const waiting = new Map([[key, write], ...[...unsaved.peek()].filter(([other]) => other !== key)]);
    unsaved.value = new Map([...waiting].filter(([, retry]) => !retry()));
  }

  #signal(name: string): Signal<Value | undefined> {
    const found = this.#values.get(name) ?? signal<Value | undefined>(undefined);
    this.#values.set(name, found);
    return found;
  }

  #show(name: string, value: Value | undefined): void {
    this.#signal(name).value = value;
    this.#count.value = this.#names.add(name).size;
  }

  #read(key: string): void {
    if (!this.#prefix || !key.startsWith(this.#prefix) || unsaved.peek().has(key)) return;
    const stored = attempt("localStorage", (storage) => JSON.parse(storage.getItem(key) ?? "null") ?? undefined);
    this.#show(key.slice(this.#prefix.length), stored === undefined ? undefined : this.#check(stored));
  }
}

export const asText = (stored: unknown): string | undefined => (typeof stored === "string" ? stored : undefined);
