// Paces a training, and keeps the worker's latest word on it.

import { batch, type ReadonlySignal, signal } from "@preact/signals";
import type { TrainingProgress } from "../api/index.ts";
import type { Picture, Request, Scores, Update } from "./protocol.ts";
import type { View } from "./view.ts";

interface Stage {
  view: ReadonlySignal<View>;
  size: ReadonlySignal<Request["size"]>;
  /** There is nothing to train on yet. */
  isBlank: ReadonlySignal<boolean>;
  isReady(): boolean;
  advance(request: Request): Promise<Update | undefined>;
}

export class Player {
  readonly playing = signal(true);
  /** A past iteration on show. Training waits meanwhile. */
  readonly snapshot = signal<number | undefined>(undefined);
  /** Nothing runs while a figure is off the screen. */
  readonly isOutOfSight = signal(false);
  /** A figure's training ends at this iteration. */
  readonly last = signal(Number.POSITIVE_INFINITY);

  readonly progress = signal<TrainingProgress | undefined>(undefined);
  readonly snapshots = signal<number[]>([]);
  readonly picture = signal<Picture | undefined>(undefined);
  readonly scores = signal<Scores | undefined>(undefined);
  readonly comparison = signal<Update["comparison"]>(undefined);

  readonly #stage: Stage;
  #advancing: Promise<Update | undefined> | undefined;
  #lastRequest = "";
  #stepsAskedFor = 0;
  #owed = 0;
  #frame: number;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.playing.subscribe((playing) => {
      if (playing) this.snapshot.value = undefined;
    });
    let last = 0;
    const tick = (now: number) => {
      this.#frame = requestAnimationFrame(tick);
      const { speed } = this.#stage.view.peek();
      // Time spent paused, hidden or behind is not made up for.
      this.#owed = Math.min(this.#owed + ((now - last) / 1000) * speed, Math.max(1, 0.1 * speed));
      last = now;
      void this.#advance();
    };
    this.#frame = requestAnimationFrame(tick);
  }

  close(): void {
    cancelAnimationFrame(this.#frame);
  }

  step(): void {
    this.playing.value = false;
    this.snapshot.value = undefined;
    this.#stepsAskedFor += 1;
  }

  /** Ends when the batch under way does. */
  async settled(): Promise<void> {
    await this.#advancing;
  }

  /** A new training has begun. */
  rewind(): void {
    this.snapshot.value = this.comparison.value = undefined;
    this.#lastRequest = "";
  }

  #nextRequest(): Request | undefined {
    if (this.isOutOfSight.peek()) return undefined;
    const left = Math.max(0, this.last.peek() - (this.progress.peek()?.iteration ?? 0));
    const training = left > 0 && this.playing.peek() && !this.#stage.isBlank.peek() && !this.progress.peek()?.stopped;
    // The first picture is of the model before any training.
    const iterations = this.#lastRequest
      ? this.#stepsAskedFor + (training ? Math.max(0, Math.min(left, Math.round(this.#owed))) : 0)
      : 0;
    const rest = {
      size: this.#stage.size.peek(),
      view: this.#stage.view.peek(),
      snapshot: this.snapshot.peek(),
      resting: !training,
    };
    const key = JSON.stringify(rest);
    if (iterations === 0 && key === this.#lastRequest) return undefined;
    if (iterations > 0) [this.#owed, this.#stepsAskedFor] = [this.#owed - iterations, 0];
    this.#lastRequest = key;
    return { ...rest, iterations };
  }

  async #advance(): Promise<void> {
    if (this.#advancing || !this.#stage.isReady()) return;
    const request = this.#nextRequest();
    if (!request) return;
    this.#advancing = this.#stage.advance(request);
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
      this.#owed = 0.1 * this.#stage.view.peek().speed;
      void this.#advance();
    }
  }
}
