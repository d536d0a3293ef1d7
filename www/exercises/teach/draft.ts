// The sheet being written, and every draft that it has taken the place of.

import { batch } from "@preact/signals";
import { asText, Shelf } from "../work/shelf.ts";

/** "text" is being written, "start" is what it began as, and the names of the others begin with "earlier". */
export const drafts = new Shelf("draft", asText);

/** Latest first. */
export function earlierDrafts(): { key: string; title: string; text: string }[] {
  return [...drafts.all()]
    .filter(([key]) => key.startsWith("earlier"))
    .sort(([a], [b]) => (a < b ? 1 : -1))
    .map(([key, text]) => ({ key, title: /^# +(\S.{0,40})/m.exec(text)?.[1] ?? "Untitled", text }));
}

/** A draft that has been typed in is put aside. `key` is given when the new text is such a draft. */
export function replaceDraft(next: string, key?: string): void {
  const [text, start] = [drafts.get("text"), drafts.get("start")];
  batch(() => {
    if (text?.trim() && text !== start) drafts.set(`earlier ${Date.now()}`, text);
    drafts.set("text", next);
    drafts.set("start", key ? undefined : next);
    if (key) drafts.set(key, undefined);
  });
}
