// Reads from a run what the plots need, and no more often than they need it.

import type { ExactSummary, Range, Run, Summary, TargetDescription } from "../api/index.ts";
import { inspect } from "../diagnostics/inspection.ts";
import { gridFor, steadied } from "../plots/window.ts";
import { stateIn } from "./envelope/state.ts";
import { layOut } from "./layout.ts";
import {
  type Backdrop,
  type Figures,
  type Frame,
  NAMED_CHAINS,
  type Outlook,
  plottedNames,
  QUANTILES,
  type Update,
} from "./protocol.ts";

const SCATTER_POINTS = 3000;
const TRACE_POINTS = 200;
const TRAIL_POINTS = 7;
const CURVE_CELLS = 600;
const LAST_LAG = 40;
const FIGURES_MILLISECONDS = 250;
/** Figures come from every draw up to this many values, while the run moves and while it rests. */
const [MOST_EXACT_MOVING, MOST_EXACT_RESTING] = [30_000, 400_000];

export class Observatory {
  readonly run: Run;
  readonly target: TargetDescription;
  readonly exact: ExactSummary;
  home: readonly Range[];
  #names: string[];
  #summary: { key: string; value: Summary } | undefined;
  #focusKey = "";
  #backdropKey = "";
  #figuresDue = 0;

  /** A window that is nearly right already is kept, so that dragging a slider moves the curve and not the axes. */
  constructor(run: Run, previousHome?: readonly Range[]) {
    this.run = run;
    this.target = run.describe();
    this.exact = run.exact();
    this.#names = plottedNames(this.target);
    this.home = this.#names.map((name, axis) => steadied(run.window(name), previousHome?.[axis]));
  }

  observe(outlook: Outlook, figuresNow = false): Pick<Update, "frame" | "backdrop" | "figures"> {
    const began = performance.now();
    let figures: Figures | undefined;
    const names = plottedNames(this.target, outlook.axes);
    if (names.join() !== this.#names.join())
      [this.#names, this.home] = [names, names.map((name) => this.run.window(name))];
    // The first draws are framed at once, since warm-up may have been far away.
    const { iteration, warmup } = this.run.progress();
    const focusKey = JSON.stringify([names, outlook.focus, iteration > warmup]);
    if (figuresNow || began >= this.#figuresDue || focusKey !== this.#focusKey) {
      this.#focusKey = focusKey;
      figures = this.#figures(outlook, figuresNow);
      // Sampling keeps at least nine tenths of the time.
      this.#figuresDue = began + Math.max(FIGURES_MILLISECONDS, 10 * (performance.now() - began));
      // With no exact answer to frame, the window follows the draws.
      if (Number.isNaN(this.exact.logZ))
        this.home = this.#names.map((name, axis) => steadied(this.run.window(name), this.home[axis]));
    }
    const { window, plot } = layOut(
      outlook.size,
      outlook.window?.length === this.home.length ? outlook.window : this.home,
    );
    // A new run's first landscape is coarse, so that it shows sooner.
    const cell = this.#backdropKey ? 2.5 : 7;
    const key = JSON.stringify([names, this.home, window, plot, outlook.field, cell]);
    const backdrop = key === this.#backdropKey ? undefined : this.#backdrop(window, plot, outlook.field, cell);
    this.#backdropKey = key;
    return { frame: this.#frame(outlook, window), backdrop, figures };
  }

  #figures({ focus }: Outlook, resting: boolean): Figures {
    const { run } = this;
    const { iteration, warmup, chains } = run.progress();
    const quick =
      (iteration - warmup) * chains * run.names().length > (resting ? MOST_EXACT_RESTING : MOST_EXACT_MOVING);
    const key = `${iteration} ${quick}`;
    if (this.#summary?.key !== key) this.#summary = { key, value: run.summary({ quick, quantiles: true }) };
    return {
      summary: this.#summary.value,
      autocorrelations: this.#names.map((name) => run.autocorrelation(name, LAST_LAG)),
      exactQuantiles: this.#names.map((name) => QUANTILES.map((at) => run.exactQuantile(name, at))),
      divergent: this.#names.map((name) => run.divergentDraws(name)),
      inspection: focus && inspect(run, { names: run.names(), unknowns: this.target.unknowns, warmup, chains }, focus),
    };
  }

  #backdrop(window: readonly Range[], size: Outlook["size"], field: boolean, cell: number): Backdrop {
    const curves = this.#names.map((name, axis) => this.run.exactCurve(name, window[axis] as Range, CURVE_CELLS));
    const [x, y] = window;
    if (!x || !y || this.target.unknowns.length > 2) return { names: this.#names, home: this.home, window, curves };
    return {
      names: this.#names,
      home: this.home,
      window,
      curves,
      landscape: this.run.landscape(x, y, ...gridFor(size, cell)),
      field: field ? this.run.gradientField(x, y, ...gridFor(size, 34)) : undefined,
    };
  }

  #envelope(range: Range, state: number | undefined): Frame["envelope"] {
    const view = this.run.envelope(range, CURVE_CELLS);
    const chances = view && this.run.chances(range, CURVE_CELLS, stateIn(view.range, state));
    return chances && { ...view, ...chances };
  }

  #frame(outlook: Outlook, window: readonly Range[]): Frame {
    const { run } = this;
    const progress = run.progress();
    const warming = progress.iteration <= progress.warmup && progress.warmup > 0;
    const cloud = progress.chains > NAMED_CHAINS || Boolean(progress.member);
    // Warm-up that ended in disaster is shown even if it was to be skipped.
    const shown = outlook.focus || (warming && outlook.skipWarmup && progress.live > 0) ? [] : this.#names;
    const now = cloud && (warming || progress.iteration === 0);
    return {
      progress,
      positions: this.#names.map((name) => run.positions(name)),
      scatter: cloud || window.length < 2 ? [] : shown.map((name) => run.scatter(name, SCATTER_POINTS)),
      histograms: shown.map((name, axis) => run.histogram(name, window[axis] as Range, { now })),
      histogramsAreNow: now,
      envelope: this.#envelope(window[0] as Range, outlook.state),
      traces: shown.map((name) =>
        run.trace(name, TRACE_POINTS * (outlook.wholeTrace ? 2 : 1), { whole: outlook.wholeTrace }),
      ),
      trails: cloud ? [] : shown.map((name) => run.trace(name, TRAIL_POINTS)),
    };
  }
}
