// Paces a run: it asks the worker for steps at the chosen speed, and publishes them once a screen refresh.

import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Story } from "../api/index.ts";
import type { Advance, Backdrop, Figures, Frame, Outlook, Update } from "./protocol.ts";
import { FASTEST_ANIMATED, type View } from "./view.ts";

/** How long a step takes when asked for by hand. */
const STEP_MILLISECONDS = 1800;
/** The share of a step's time spent on its parts. The verdict has the rest. */
const TELLING = 0.75;

export class Player {
  readonly playing = signal(true);
  /** Set while the run is out of sight, so that it takes no time from what is in sight. */
  readonly resting = signal(false);
  /** Whether the worker has a run to step. */
  readonly ready = signal(false);
  readonly backdrop = signal<Backdrop | undefined>(undefined);
  readonly figures = signal<Figures | undefined>(undefined);
  readonly story = signal<Story | undefined>(undefined);
  /** How many of the story's parts have been told, with a fraction for the one under way. */
  readonly told = signal(0);
  /** Measured, over all chains. */
  readonly drawsPerSecond = signal(0);

  readonly #latest = signal<Frame | undefined>(undefined);
  readonly #beforeStory = signal<Frame | undefined>(undefined);
  /** While a step is being told, the plots do not give away its ending. */
  readonly frame = computed(() => this.#beforeStory.value ?? this.#latest.value);

  readonly #advance: (advance: Advance, outlook: Outlook) => Promise<Update | undefined>;
  readonly #outlook: ReadonlySignal<Outlook>;
  readonly #view: ReadonlySignal<View>;
  #sentOutlook: Outlook | undefined;
  #arrived: (() => void)[] = [];
  #animation: { began: number; length: number } | undefined;
  #request: number;
  #held = false;
  #waiting = false;
  #hurrying = false;
  #isWarmupHalted = false;
  #behind = false;
  #figuresAreStale = false;
  #stepsAskedFor = 0;
  #owed = 0;
  #lastTick = 0;
  #rateSince = { time: 0, iteration: 0 };

  constructor(
    advance: (advance: Advance, outlook: Outlook) => Promise<Update | undefined>,
    outlook: ReadonlySignal<Outlook>,
    view: ReadonlySignal<View>,
  ) {
    this.#advance = advance;
    this.#outlook = outlook;
    this.#view = view;
    const tick = (now: number) => {
      this.#request = requestAnimationFrame(tick);
      this.#tick(now);
    };
    this.#request = requestAnimationFrame(tick);
  }

  close(): void {
    cancelAnimationFrame(this.#request);
  }

  get isWaiting(): boolean {
    return this.#waiting;
  }

  step(): void {
    this.playing.value = false;
    this.#isWarmupHalted = false;
    this.#stepsAskedFor += 1;
  }

  /** A run that starts paused still warms up, to be ready for Step. A press on Pause stops that too. */
  haltWarmup(): void {
    this.#isWarmupHalted = true;
  }

  /** Hurries through what is left of this run's warm-up. */
  skipWarmup(): void {
    this.#hurrying = true;
    this.#isWarmupHalted = false;
  }

  /** Asks for nothing until `release`, while the run may be being replaced. */
  hold(): void {
    this.#held = true;
  }

  release(): void {
    this.#held = false;
  }

  /** The worker has a new run, whose `first` update is on its way. */
  restart(first: Promise<Update | undefined>): void {
    this.#arrived = [];
    this.#animation = undefined;
    this.#hurrying = this.#isWarmupHalted = false;
    this.#sentOutlook = undefined;
    this.#owed = 1;
    this.ready.value = true;
    // It does not wait for a screen refresh, so that the plots always match the target on the page.
    this.#await(first, (update) => batch(() => this.#publish(update, true, 0)));
  }

  stop(): void {
    this.ready.value = false;
  }

  #tick(now: number): void {
    const { speed } = this.#view.peek();
    // Time spent paused, hidden or behind is not made up for.
    const seconds = Math.min(0.1, (now - this.#lastTick) / 1000);
    this.#owed = Math.min(this.#owed + seconds * speed, Math.max(1, 0.1 * speed));
    this.#lastTick = now;
    batch(() => {
      for (const publish of this.#arrived.splice(0)) publish();
      this.#animate(now);
      this.#measure(now);
    });
    this.#ask();
  }

  #animate(now: number): void {
    const story = this.story.peek();
    if (!this.#animation || !story) return;
    const { began, length } = this.#animation;
    const share =
      Math.max(0, now - began) / (this.playing.peek() ? Math.min(length, 1000 / this.#view.peek().speed) : length);
    const beforeVerdict = story.parts.length - 1;
    this.told.value = share < TELLING ? (share / TELLING) * beforeVerdict : story.parts.length;
    if (share >= TELLING) this.#beforeStory.value = undefined;
    if (share >= 1) this.#animation = undefined;
  }

  #measure(now: number): void {
    const progress = this.#latest.peek()?.progress;
    const { time, iteration } = this.#rateSince;
    if (!progress || now - time < 1000) return;
    this.drawsPerSecond.value = (1000 * Math.max(0, progress.iteration - iteration) * progress.live) / (now - time);
    this.#rateSince = { time: now, iteration: progress.iteration };
  }

  /** What to ask for next, and how long to animate it for. */
  #next(): [Advance, number] | undefined {
    const { speed, watched: watch = 0 } = this.#view.peek();
    const progress = this.#latest.peek()?.progress;
    if (!progress || this.resting.peek()) return undefined;
    const moving = this.playing.peek() && progress.live > 0;
    const skipping =
      (this.#hurrying || this.#outlook.peek().skipWarmup) && progress.live > 0 && progress.iteration < progress.warmup;
    const isSlow = speed <= FASTEST_ANIMATED;
    const watched = Math.min(watch, progress.chains - 1);
    if (skipping && (moving || !this.#isWarmupHalted)) return [{ iterations: 0, finishWarmup: true }, 0];
    if (this.#stepsAskedFor > 0) {
      this.#stepsAskedFor -= 1;
      // The diagnostic plots do not show a step in parts, so there is nothing to wait for.
      return [{ iterations: 1, watch: watched, figures: true }, this.#outlook.peek().focus ? 1 : STEP_MILLISECONDS];
    }
    if (moving && !this.#animation && this.#owed >= 0.5) {
      const iterations = isSlow ? 1 : Math.round(this.#owed);
      this.#owed -= iterations;
      return isSlow ? [{ iterations, watch: watched }, 1000 / speed] : [{ iterations }, 0];
    }
    const outdated = this.#sentOutlook !== this.#outlook.peek() || (!moving && this.#figuresAreStale);
    return outdated ? [{ iterations: 0, figures: !moving }, 0] : undefined;
  }

  #ask(): void {
    // An update that is not on screen yet holds up the next, unless the worker is short of time.
    if (this.#held || this.#waiting || !this.ready.peek() || this.#arrived.length > Number(this.#behind)) return;
    const [advance, length = 0] = this.#next() ?? [];
    if (!advance) return;
    this.#sentOutlook = this.#outlook.peek();
    const moved = advance.iterations > 0 || Boolean(advance.finishWarmup);
    this.#await(this.#advance(advance, this.#sentOutlook), (update) =>
      this.#arrived.push(() => this.#publish(update, moved, length)),
    );
  }

  #await(reply: Promise<Update | undefined>, receive: (update: Update) => void): void {
    this.#waiting = true;
    void reply.then((update) => {
      this.#waiting = false;
      if (!update) return;
      this.#behind = update.behind;
      this.#figuresAreStale = !update.figures;
      receive(update);
      if (update.behind) this.#ask();
    });
  }

  #publish({ frame, backdrop, figures, story }: Update, moved: boolean, length: number): void {
    if (moved) {
      this.story.value = story;
      this.told.value = 0;
      this.#animation = story && { began: performance.now(), length };
    }
    this.#beforeStory.value = story && this.#latest.peek();
    this.#latest.value = frame;
    if (backdrop) this.backdrop.value = backdrop;
    if (figures) this.figures.value = figures;
  }
}
