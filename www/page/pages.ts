// The site's pages. Going from one to another and back returns to the work that was left.

export const PAGES = { Sample: "./", Train: "./train.html", Exercises: "./exercises.html" };
export type PageName = keyof typeof PAGES;

/** A browser may refuse storage. The work is still in the history then. */
function stored<Value>(use: (storage: Storage) => Value): Value | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

/** Keeps a value for as long as the tab is open. */
export function keep(name: string, value: unknown): void {
  stored((storage) => storage.setItem(`mixwell ${name}`, JSON.stringify(value)));
}

export function kept<Value>(name: string): Value | undefined {
  return stored((storage) => JSON.parse(storage.getItem(`mixwell ${name}`) ?? "null") ?? undefined);
}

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
