// One training on the page: its settings, its pace, and the worker's latest word on it.

import { batch, computed, signal } from "@preact/signals";
import { ENGINE, engineNotice } from "../api/engine.ts";
import type { Stroke, TrainedTarget, Training, TrainingOptions, TrainingProgress } from "../api/index.ts";
import { textOf } from "../api/json.ts";
import type { LinkContents } from "../api/link.ts";
import type { Addressed, Work } from "../page/address.ts";
import type { Draft } from "../page/pages.ts";
import { explained, INTERRUPTED, PATIENCE_MILLISECONDS, Remote, TRY_RESET } from "../worker/remote.ts";
import type { Failure } from "../worker/serve.ts";
import { fromTheStart, type Picture, type Request, type Scores, type Started, type Update } from "./protocol.ts";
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
  readonly playing = signal(true);
  /** A past iteration on show. Training waits meanwhile. */
  readonly snapshot = signal<number | undefined>(undefined);
  readonly brushWidth = signal(0.12);
  /** Nothing runs while a figure is off the screen. */
  readonly isOutOfSight = signal(false);
  /** A figure's training ends at this iteration. */
  readonly last = signal(Number.POSITIVE_INFINITY);

  readonly progress = signal<TrainingProgress | undefined>(undefined);
  readonly snapshots = signal<number[]>([]);
  readonly picture = signal<Picture | undefined>(undefined);
  readonly scores = signal<Scores | undefined>(undefined);
  readonly comparison = signal<Update["comparison"]>(undefined);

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
  #advancing: Promise<Update | undefined> | undefined;
  #restarting = false;
  #hasTrainer = false;
  #lastRequest = "";
  #stepsAskedFor = 0;
  #owed = 0;
  #frame: number;

  constructor() {
    this.#askForOptions();
    this.playing.subscribe((playing) => {
      if (playing) this.snapshot.value = undefined;
    });
    let last = 0;
    const tick = (now: number) => {
      this.#frame = requestAnimationFrame(tick);
      const { speed } = this.view.peek();
      // Time spent paused, hidden or behind is not made up for.
      this.#owed = Math.min(this.#owed + ((now - last) / 1000) * speed, Math.max(1, 0.1 * speed));
      last = now;
      void this.#advance();
    };
    this.#frame = requestAnimationFrame(tick);
  }

  /** Ends the training and its worker for good. */
  close(): void {
    cancelAnimationFrame(this.#frame);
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
    this.playing.value = false;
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
        this.playing.value = true;
      })
      .catch((failure) => this.#fail("plot", failure));
  }

  step(): void {
    this.playing.value = false;
    this.snapshot.value = undefined;
    this.#stepsAskedFor += 1;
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
      await this.#advancing;
      clearTimeout(impatience);
      const started = await start().finally(() => (this.#restarting = false));
      this.#hasTrainer = true;
      if (!this.options.peek()) this.#askForOptions();
      batch(() => {
        this.running.value = { ...started, key };
        this.problem.value = this.snapshot.value = this.comparison.value = undefined;
        const waiting = OWN_FIELDS.filter(
          (field) => key !== "load" && this.drafts.peek()[field]?.text !== started.training[field],
        );
        this.drafts.value = Object.fromEntries(waiting.map((field) => [field, this.drafts.peek()[field]]));
        this.show(view ?? {});
        if (source === "link") [this.#opening.value, this.playing.value] = [false, true];
        else if (key !== "reset") this.#engine.value = ENGINE;
      });
      this.#lastRequest = "";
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

  #nextRequest(): Request | undefined {
    if (this.isOutOfSight.peek()) return undefined;
    const left = Math.max(0, this.last.peek() - (this.progress.peek()?.iteration ?? 0));
    const training = left > 0 && this.playing.peek() && !this.isBlank.peek() && !this.progress.peek()?.stopped;
    // The first picture is of the model before any training.
    const iterations = this.#lastRequest
      ? this.#stepsAskedFor + (training ? Math.max(0, Math.min(left, Math.round(this.#owed))) : 0)
      : 0;
    const rest = { size: this.size.peek(), view: this.view.peek(), snapshot: this.snapshot.peek(), resting: !training };
    const key = JSON.stringify(rest);
    if (iterations === 0 && key === this.#lastRequest) return undefined;
    if (iterations > 0) [this.#owed, this.#stepsAskedFor] = [this.#owed - iterations, 0];
    this.#lastRequest = key;
    return { ...rest, iterations };
  }

  async #advance(): Promise<void> {
    if (this.#advancing || this.#restarting || !this.#hasTrainer || !this.running.peek()) return;
    const request = this.#nextRequest();
    if (!request) return;
    this.#advancing = this.#worker.call("advance", request).catch((failure) => this.#fail("plot", failure));
    const update = await this.#advancing;
    this.#advancing = undefined;
    if (!update) return;
    batch(() => {
      this.progress.value = update.progress;
      this.snapshots.value = update.snapshots;
      this.picture.value = update.picture ?? this.picture.peek();
      this.scores.value = update.scores ?? this.scores.peek();
      this.comparison.value = update.comparison ?? this.comparison.peek();
    });
    if (update.behind) {
      this.#owed = 0.1 * this.view.peek().speed;
      void this.#advance();
    }
  }
}
