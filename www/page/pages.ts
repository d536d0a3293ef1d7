// The site's pages. Going from one to another and back returns to the work that was left.

export const PAGES = { Sample: "./", Train: "./train.html" };
export type PageName = keyof typeof PAGES;

/** A browser may refuse storage. The work is still in the history then. */
function stored<Value>(use: (storage: Storage) => Value): Value | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

export function remember(page: PageName, fragment: string): void {
  stored((storage) => storage.setItem(`mixwell ${page}`, fragment));
}

export function wayBackTo(page: PageName): string {
  return PAGES[page] + (stored((storage) => storage.getItem(`mixwell ${page}`)) ?? "");
}
