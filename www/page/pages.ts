// The site's pages. Going from one to another and back returns to the work that was left.

import { kept } from "./storage.ts";

export const PAGES = { Sample: "./", Train: "./train.html", Exercises: "./exercises.html" };
export type PageName = keyof typeof PAGES;

/** Text with an error, by the editor that it is in. */
export type Draft = Record<string, string | undefined>;

/** What a page keeps under its own name. */
export interface Left {
  fragment: string;
  draft?: Draft;
}

export function wayBackTo(page: PageName): string {
  return PAGES[page] + (kept<Left>(page)?.fragment ?? "");
}
