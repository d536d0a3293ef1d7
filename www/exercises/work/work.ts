// One student's work on one sheet.

import { batch } from "@preact/signals";
import { ENGINE } from "../../api/engine.ts";
import { isObject } from "../../api/json.ts";
import type { Answer } from "../format/part.ts";
import { asEntry, asPin, type Entry, type Pin, type WorkFile } from "./file.ts";
import { asText, Shelf } from "./shelf.ts";

export function isBlank(answer: Answer | undefined): boolean {
  return typeof answer === "string" ? !answer.trim() : Object.keys(answer ?? {}).length === 0;
}

const stored = new Map<string, Work>();

export class Work {
  readonly entries: Shelf<Entry>;
  readonly pins: Shelf<Pin>;
  readonly #about: Shelf<string>;

  /** With no id, the work lasts only as long as the page: a preview's, a linked figure's or another student's. */
  constructor(sheetId?: string) {
    this.entries = new Shelf(sheetId && `entry ${sheetId}`, asEntry);
    this.pins = new Shelf(sheetId && `pin ${sheetId}`, asPin);
    this.#about = new Shelf(sheetId && `about ${sheetId}`, asText);
  }

  /** The work that this browser keeps for a sheet. */
  static on(sheetId: string): Work {
    const work = stored.get(sheetId) ?? new Work(sheetId);
    stored.set(sheetId, work);
    return work;
  }

  get name(): string {
    return this.#about.get("name") ?? "";
  }

  set name(name: string) {
    this.#about.set("name", name);
  }

  entry(id: string): Entry {
    return this.entries.get(id) ?? {};
  }

  change(id: string, change: Entry): void {
    this.entries.set(id, { ...this.entry(id), ...(isObject(change.answer) && { engine: ENGINE }), ...change });
  }

  /** The ids at which the file and this work both have an answer, but not the same one. */
  clashes({ entries }: WorkFile): string[] {
    return [...entries.keys()].filter((id) => {
      const [mine, theirs] = [this.entry(id).answer, entries.get(id)?.answer];
      return !isBlank(mine) && !isBlank(theirs) && JSON.stringify(mine) !== JSON.stringify(theirs);
    });
  }

  /** Adds a file's work to this. Where both have an answer, `winner` says whose stays. */
  take(file: WorkFile, winner: "file" | "browser" = "file"): this {
    const inOrder = <Value>(mine: Value | undefined, theirs: Value) =>
      winner === "file" ? [theirs, mine] : [mine, theirs];
    batch(() => {
      for (const [id, theirs] of file.entries) {
        const [first = {}, second = {}] = inOrder(this.entry(id), theirs);
        const { answer, engine } = isBlank(first.answer) ? second : first;
        this.entries.set(id, {
          answer,
          engine,
          settings: first.settings ?? second.settings,
          hints: Math.max(first.hints ?? 0, second.hints ?? 0) || undefined,
          explained: first.explained || second.explained,
          peeked: first.peeked || second.peeked,
        });
      }
      for (const [id, pin] of file.pins) this.pins.set(id, inOrder(this.pins.get(id), pin).find(Boolean));
      this.name = inOrder(this.name, file.name).find(Boolean) ?? "";
    });
    return this;
  }

  toFile(sheet: WorkFile["sheet"]): WorkFile {
    return { sheet, name: this.name, entries: this.entries.all(), pins: this.pins.all() };
  }
}
