// One training on the page: what the student has asked for, and what the worker has accepted.

import { batch, computed, signal } from "@preact/signals";
import { ENGINE, engineNotice } from "../api/engine.ts";
import type { Stroke, TrainedTarget, Training, TrainingOptions } from "../api/index.ts";
import { textOf } from "../api/json.ts";
import type { LinkContents } from "../api/link.ts";
import type { Addressed, Work } from "../page/address.ts";
import type { Draft } from "../page/pages.ts";
import { explained, INTERRUPTED, PATIENCE_MILLISECONDS, Remote, TRY_RESET } from "../worker/remote.ts";
import type { Failure } from "../worker/serve.ts";
import { Player } from "./player.ts";
import { fromTheStart, type Started } from "./protocol.ts";
import { FIRST_VISIT, readView, type View } from "./view.ts";
import type { TrainWorker } from "./worker.ts";

/** Where a change came from, and so where its error is shown. */
type Source = "link" | "data" | "settings" | "plot" | OwnField;
/** The parts of a training that a student can write. */
export type OwnField = (typeof OWN_FIELDS)[number];
const OWN_FIELDS = ["code", "loss"] as const;

export class Session implements Addressed {
  readonly options = signal<TrainingOptions | undefined>(undefined);
  readonly running = signal<(Started & { key: string }) | undefined>(undefined);
  readonly view = signal(readView(undefined));
  readonly size = signal({ width: 800, height: 560 });
  readonly problem = signal<{ source: Source; message: string } | undefined>(undefined);
  /** Text in an editor that has not been accepted, and why. */
  readonly drafts = signal<Partial<Record<OwnField, { text: string; failure?: Failure }>>>({});
  /** What the student wrote before going back to the built-in part. */
  readonly putAside: Partial<Record<OwnField, string>> = {};
  readonly brushWidth = signal(0.12);

  /** The engine that made the link, until the student changes something. */
  readonly #engine = signal(ENGINE);
  readonly notice = computed(() => engineNotice("link", this.#engine.value));

  readonly #opening = signal(false);
  readonly work = computed((): Work | undefined => {
    const running = this.running.value;
    if (!running || this.#opening.value) return undefined;
    const { code, loss } = this.drafts.value;
    const draft = (code ?? loss) && { code: code?.text, loss: loss?.text };
    const contents = { training: running.training, view: this.view.value, engine: this.#engine.value };
    return { contents, key: running.key, draft };
  });

  readonly isBlank = computed(() => this.running.value?.training.strokes?.length === 0);

  readonly #worker = new Remote<TrainWorker>(
    () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
    (failure) => this.#fail("plot", failure),
  );
  /** Changes reach the worker one at a time. Of those waiting with one key, only the last is made. */
  #changes = Promise.resolve();
  readonly #waitingKeys = new Map<string, symbol>();
  #restarting = false;
  #hasTrainer = false;

  readonly player = new Player({
    view: this.view,
    size: this.size,
    isBlank: this.isBlank,
    isReady: () => this.#hasTrainer && !this.#restarting && this.running.peek() !== undefined,
    advance: (request) => this.#worker.call("advance", request).catch((failure) => this.#fail("plot", failure)),
  });

  constructor() {
    this.#askForOptions();
  }

  /** Ends the training and its worker for good. */
  close(): void {
    this.player.close();
    this.#waitingKeys.clear();
    this.#worker.abandon(INTERRUPTED);
  }

  open(contents: LinkContents = { training: FIRST_VISIT }, draft: Draft = {}): void {
    const { training } = contents;
    if (!training) throw new Error("This link holds an experiment, so it is for the Sample page.");
    this.#opening.value = true;
    this.#engine.value = contents.engine ?? ENGINE;
    this.#restart("link", "link", () => this.#worker.call("start", training), readView(contents.view));
    this.drafts.value = {};
    for (const field of OWN_FIELDS) {
      if (draft[field] !== undefined) this.write(field, draft[field]);
    }
  }

  /** With no text, the built-in part comes back. */
  write(field: OwnField, text: string | undefined): void {
    const { failure } = this.drafts.peek()[field] ?? {};
    this.drafts.value = { ...this.drafts.peek(), [field]: text === undefined ? undefined : { text, failure } };
    this.change(field, field, (before) => ({ ...before, [field]: text }));
  }

  refuse({ message }: Failure): void {
    batch(() => {
      this.running.value = undefined;
      this.problem.value = { source: "link", message };
    });
  }

  /** Starts afresh with these settings: a loaded model is left behind, and a painting is there from the start. */
  change(source: Source, key: string, alter: (training: Training) => Training, view?: Partial<View>): void {
    const start = () => {
      const { resume: _, ...training } = this.running.peek()?.training ?? FIRST_VISIT;
      const strokes = training.strokes && fromTheStart(training.strokes);
      return this.#worker.call("start", alter({ ...training, strokes }));
    };
    this.#restart(source, key, start, view);
  }

  reset(): void {
    const training = this.running.peek()?.training;
    if (training?.resume) this.#restart("plot", "reset", () => this.#worker.call("start", training));
    else this.change("plot", "reset", (same) => same);
  }

  load(file: File): void {
    this.player.playing.value = false;
    this.#restart("data", "load", async () => this.#worker.call("load", await textOf(file)), { window: undefined });
  }

  paint(stroke: Stroke): void {
    if (!this.#hasTrainer) {
      this.change("plot", `paint ${performance.now()}`, (before) => ({
        ...before,
        strokes: [...(before.strokes ?? []), stroke],
      }));
      return;
    }
    this.#changes = this.#changes
      .then(async () => {
        this.running.value = { ...(await this.#worker.call("paint", stroke)), key: "paint" };
        this.#engine.value = ENGINE;
        this.player.playing.value = true;
      })
      .catch((failure) => this.#fail("plot", failure));
  }

  show(view: Partial<View>): void {
    this.view.value = { ...this.view.value, ...view };
  }

  weights(): Promise<string> {
    return this.#reported(this.#worker.call("save"));
  }

  target(): Promise<TrainedTarget> {
    return this.#reported(this.#worker.call("target"));
  }

  #reported<Value>(answer: Promise<Value>): Promise<Value> {
    answer.catch((failure) => this.#fail("plot", failure));
    return answer;
  }

  #askForOptions(): void {
    // If this fails, so does the next start, which reports it.
    this.#worker.call("trainingOptions").then(
      (options) => (this.options.value = options),
      () => {},
    );
  }

  #restart(source: Source, key: string, start: () => Promise<Started>, view?: Partial<View>): void {
    const ticket = Symbol();
    this.#waitingKeys.set(key, ticket);
    const make = async () => {
      if (this.#waitingKeys.get(key) !== ticket) return;
      this.#restarting = true;
      // One long iteration must not hold up what was asked for after it.
      const impatience = setTimeout(() => this.#worker.abandon(INTERRUPTED), PATIENCE_MILLISECONDS);
      await this.player.settled();
      clearTimeout(impatience);
      const started = await start().finally(() => (this.#restarting = false));
      this.#hasTrainer = true;
      if (!this.options.peek()) this.#askForOptions();
      batch(() => {
        this.running.value = { ...started, key };
        this.problem.value = undefined;
        this.player.rewind();
        const waiting = OWN_FIELDS.filter(
          (field) => key !== "load" && this.drafts.peek()[field]?.text !== started.training[field],
        );
        this.drafts.value = Object.fromEntries(waiting.map((field) => [field, this.drafts.peek()[field]]));
        this.show(view ?? {});
        if (source === "link") [this.#opening.value, this.player.playing.value] = [false, true];
        else if (key !== "reset") this.#engine.value = ENGINE;
      });
    };
    this.#changes = this.#changes.then(make).catch((failure) => this.#fail(source, failure));
  }

  #fail(source: Source, failure: Failure): undefined {
    const { message } = explained(failure, source === "link" ? "" : TRY_RESET);
    if (failure.fatal) this.#hasTrainer = false;
    if (failure.message === INTERRUPTED) return;
    const draft = (source === "code" || source === "loss") && this.drafts.peek()[source];
    if (source === "link") this.refuse({ message });
    else if (draft)
      this.drafts.value = { ...this.drafts.peek(), [source]: { ...draft, failure: { ...failure, message } } };
    else this.problem.value = { source, message };
  }
}
