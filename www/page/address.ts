// Keeps the address equal to the work on the page, in both directions.

import type { ReadonlySignal } from "@preact/signals";
import { type LinkContents, readLink, writeLink } from "../api/link.ts";
import type { Draft, Left, PageName } from "./pages.ts";
import { shelve, unshelve } from "./shelf.ts";
import { keep, kept } from "./storage.ts";

export interface Work {
  contents: LinkContents;
  /** Names the change that led here. It is "link" when the work came from the address. */
  key: string;
  /** It stays out of the link, but survives a reload. */
  draft?: Draft;
}

export interface Addressed {
  readonly work: ReadonlySignal<Work | undefined>;
  /** With no contents, it is a first visit. Throws if the link is for another page. */
  open(contents: LinkContents | undefined, draft?: Draft): void;
  /** Shows why a link cannot be opened, in place of any work. */
  refuse(failure: { message: string }): void;
}

/** An address opens unasked, and is read on the page's own thread. The largest that a page writes has half as many. */
const MOST_UNPACKED_BYTES = 16_000_000;
/** Safari throws after about 100 history updates in 30 seconds. */
const LEAST_GAP_MILLISECONDS = 350;
/** Changes to one control that follow this closely make a single step for Back. */
const GESTURE_MILLISECONDS = 1500;

/** A change of view alone is no step for Back. */
const subjectOf = (work: Work) => JSON.stringify({ ...shelve(work.contents).contents, view: undefined });

export class Address {
  readonly #name: PageName;
  readonly #page: Addressed;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #lastWrite = Number.NEGATIVE_INFINITY;
  /** What is in the address, and the change that put it there. */
  #written = { subject: "", key: "", time: 0 };
  /** Counts navigations, so that a link still being packed or unpacked cannot undo a later one. */
  #visit = 0;

  /** The page's `work` must be undefined from `open` until the link's work has taken over. */
  constructor(name: PageName, page: Addressed) {
    this.#name = name;
    this.#page = page;
    addEventListener("popstate", () => void this.#read());
    page.work.subscribe((work) => {
      if (work?.key === "link") this.#written = { subject: subjectOf(work), key: work.key, time: 0 };
      const wait = this.#lastWrite + LEAST_GAP_MILLISECONDS - performance.now();
      if (work) this.#timer ??= setTimeout(() => void this.update(), Math.max(0, wait));
    });
    void this.#read();
  }

  /** Brings the address up to date at once, and returns it. */
  async update(): Promise<string> {
    this.#cancel();
    const work = this.#page.work.peek();
    if (!work) return location.href;
    const [visit, time, subject] = [this.#visit, performance.now(), subjectOf(work)];
    this.#lastWrite = time;
    const { contents, stored } = shelve(work.contents);
    const [fragment] = await Promise.all([writeLink(contents), stored]);
    if (visit !== this.#visit) return location.href;
    const changed = subject !== this.#written.subject;
    const continues = work.key === this.#written.key && time - this.#written.time < GESTURE_MILLISECONDS;
    if (changed && !continues) {
      // The draft has become this work, so Back should not return to it.
      if (history.state?.draft !== undefined) history.replaceState({}, "");
      history.pushState({ draft: work.draft }, "", fragment);
    } else {
      history.replaceState({ draft: work.draft }, "", fragment);
    }
    if (changed) this.#written = { subject, key: work.key, time };
    keep(this.#name, { fragment, draft: work.draft } satisfies Left);
    return location.href;
  }

  /** Opens work that came in a file, as a new step for Back. */
  async visit(contents: LinkContents): Promise<void> {
    const shelved = shelve(contents);
    const [fragment] = await Promise.all([writeLink(shelved.contents), shelved.stored, this.update()]);
    history.pushState({}, "", fragment);
    await this.#read();
  }

  #cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  async #read(): Promise<void> {
    const visit = ++this.#visit;
    this.#cancel();
    try {
      const contents = location.hash ? await unshelve(await readLink(location.hash, MOST_UNPACKED_BYTES)) : undefined;
      // An entry with no state is new, as it is when the student comes back from another page.
      const left = kept<Left>(this.#name);
      const { draft } = history.state ?? (left?.fragment === location.hash ? left : {});
      if (visit === this.#visit) this.#page.open(contents, draft);
    } catch (error) {
      if (visit === this.#visit) this.#page.refuse(error as Error);
    }
  }
}
