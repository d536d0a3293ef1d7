// Keeps the address equal to the experiment on the page, in both directions.

import { effect } from "@preact/signals";
import { readLink, writeLink } from "../api/link.ts";
import type { Session } from "./session.ts";
import { FIRST_VISIT, readView } from "./view.ts";

/** Safari throws after about 100 history updates in 30 seconds. */
const LEAST_GAP_MILLISECONDS = 350;
/** Changes to one control that follow this closely make a single step for Back. */
const GESTURE_MILLISECONDS = 1500;

export class Address {
  readonly #session: Session;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #lastWrite = Number.NEGATIVE_INFINITY;
  /** The experiment in the address, as JSON, and the change that put it there. */
  #written = { json: "", key: "", time: 0 };
  /** Counts navigations, so that a link still being packed or unpacked cannot undo a later one. */
  #visit = 0;
  #opening = false;

  constructor(session: Session) {
    this.#session = session;
    addEventListener("popstate", () => void this.#read());
    session.running.subscribe((running) => {
      if (!running || session.lastKey !== "link") return;
      this.#opening = false;
      this.#written = { json: JSON.stringify(running.experiment), key: "link", time: 0 };
    });
    effect(() => {
      void [session.running.value, session.view.value, session.text.value];
      const wait = this.#lastWrite + LEAST_GAP_MILLISECONDS - performance.now();
      this.#timer ??= setTimeout(() => void this.update(), Math.max(0, wait));
    });
    void this.#read();
  }

  /** Brings the address up to date at once, and returns it. */
  async update(): Promise<string> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { running, view, text, lastKey: key } = this.#session;
    const experiment = running.peek()?.experiment;
    if (!experiment || this.#opening) return location.href;
    const [visit, time, json] = [this.#visit, performance.now(), JSON.stringify(experiment)];
    // Text with an error stays out of the link, but survives a reload.
    const state = { draft: text.peek() === experiment.target ? undefined : text.peek() };
    this.#lastWrite = time;
    const fragment = await writeLink({ experiment, view: view.peek() });
    if (visit !== this.#visit) return location.href;
    const changed = json !== this.#written.json;
    const continues = key === this.#written.key && time - this.#written.time < GESTURE_MILLISECONDS;
    if (changed && !continues) {
      // The draft has become this experiment, so Back should not return to it.
      if (history.state?.draft !== undefined) history.replaceState(null, "");
      history.pushState(state, "", fragment);
    } else {
      history.replaceState(state, "", fragment);
    }
    if (changed) this.#written = { json, key, time };
    return location.href;
  }

  async #read(): Promise<void> {
    const visit = ++this.#visit;
    this.#opening = true;
    try {
      const { experiment, view } = location.hash ? await readLink(location.hash) : FIRST_VISIT;
      if (visit === this.#visit) this.#session.open(experiment, readView(view), history.state?.draft);
    } catch (error) {
      if (visit === this.#visit) this.#session.refuse(error as Error);
    }
  }
}
