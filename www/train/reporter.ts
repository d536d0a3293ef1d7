// Reads from a trainer what the page needs, leaving most of the time for training.

import type { Comparison, Likelihood, Range, Trainer } from "../api/index.ts";
import { gridFor } from "../plots/window.ts";
import { isBadInput } from "../worker/serve.ts";
import type { Picture, Request, Scores, Update } from "./protocol.ts";
import { frameOf } from "./view.ts";

const DATA_POINTS = 1500;
const COMPARED_DRAWS = 1000;
const CURVE_POINTS = 400;

/** A reading that is taken again only when it is out of date and, during training, has had its rest. */
class Reading {
  #key = "";
  #due = 0;
  readonly #leastRest: number;
  readonly #restPerWork: number;

  constructor(leastRest: number, restPerWork: number) {
    this.#leastRest = leastRest;
    this.#restPerWork = restPerWork;
  }

  forget(): void {
    this.#key = "";
  }

  /** There is time to spare, so the next reading need not wait. */
  wake(): void {
    this.#due = 0;
  }

  take<Value>(inputs: unknown[], resting: boolean, read: () => Value): Value | undefined {
    const [key, began] = [JSON.stringify([inputs, resting]), performance.now()];
    if (key === this.#key || (!resting && began < this.#due)) return undefined;
    const value = read();
    const ended = performance.now();
    // The first reading has costs of its own, and says nothing about the next.
    this.#due = resting || !this.#key ? 0 : ended + Math.max(this.#leastRest, this.#restPerWork * (ended - began));
    this.#key = key;
    return value;
  }
}

export class Reporter {
  readonly trainer: Trainer;
  readonly home: readonly Range[];
  readonly #readings = { picture: new Reading(25, 4), scores: new Reading(100, 8), comparison: new Reading(300, 2) };
  #curve: Likelihood[] = [];

  constructor(trainer: Trainer) {
    this.trainer = trainer;
    const { x, y } = trainer.window();
    this.home = [x, y];
  }

  /** The data have changed. */
  forget(): void {
    for (const reading of Object.values(this.#readings)) reading.forget();
  }

  report(request: Request, behind: boolean): Update {
    const { view, size } = request;
    const progress = this.trainer.progress();
    const resting = request.resting || Boolean(progress.stopped);
    const { picture, scores, comparison } = this.#readings;
    if (!behind && request.iterations <= 2) picture.wake();
    // Moving through the snapshots must feel immediate, so they get the quick figures.
    const quick = !resting || request.snapshot !== undefined;
    return {
      behind,
      progress,
      snapshots: this.trainer.snapshots(),
      picture: view.comparing
        ? undefined
        : picture.take([progress.shown, size, view.window, view.density, view.field], resting, () =>
            this.#picture(request, resting),
          ),
      comparison: view.comparing
        ? comparison.take([progress.shown, view.step, view.steps], resting, () => this.#compare(request))
        : undefined,
      scores: scores.take([progress.shown], resting, () => this.#scores(progress.iteration, quick)),
    };
  }

  #picture({ view, size }: Request, sharp: boolean): Picture {
    const { trainer } = this;
    const { window, plot } = frameOf(size, view.window ?? this.home);
    const isDensity = view.density ?? false;
    return {
      landscape: trainer.landscape(...window, ...gridFor(plot, sharp ? 3 : 5), { density: isDensity }),
      isDensity,
      field: view.field ? trainer.gradientField(...window, ...gridFor(plot, 34)) : undefined,
      data: trainer.data(DATA_POINTS),
      chains: trainer.chains(),
    };
  }

  #compare({ view: { step, steps } }: Request): Comparison | string {
    try {
      return this.trainer.compare(COMPARED_DRAWS, { step, steps });
    } catch (error) {
      if (!isBadInput(error)) throw error;
      return error.message;
    }
  }

  #scores(latest: number, quick: boolean): Scores {
    const rough = this.trainer.likelihood({ quick: true });
    // After a blow-up the latest iteration goes back, and the curve with it.
    if (rough.iteration === latest) this.#curve = [...this.#curve.filter(({ iteration }) => iteration < latest), rough];
    if (this.#curve.length > CURVE_POINTS) {
      const spacing = (2 * latest) / CURVE_POINTS;
      const slot = (at: number) => Math.floor((this.#curve[at]?.iteration ?? -spacing) / spacing);
      this.#curve = this.#curve.filter((_, at) => slot(at) !== slot(at - 1));
    }
    return { now: quick ? rough : this.trainer.likelihood(), curve: this.#curve };
  }
}
