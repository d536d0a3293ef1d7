// One experiment on the page: what the student has asked for, and what the worker has accepted.

import { batch, computed, signal } from "@preact/signals";
import { isTrained } from "../api/experiment.ts";
import type { Experiment, SamplerChoice } from "../api/index.ts";
import { isObject } from "../api/json.ts";
import { experimentIn, type LinkContents, TABLE_LEFT_OUT } from "../api/link.ts";
import type { Addressed, Work } from "../page/address.ts";
import type { Draft } from "../page/pages.ts";
import type { Overlay } from "../plots/histogram.ts";
import { crashed, explained, INTERRUPTED, TRY_RESET } from "../worker/remote.ts";
import type { Failure } from "../worker/serve.ts";
import { type Change, Changes, type Source } from "./changes.ts";
import { CodeDrafts } from "./code/drafts.ts";
import type { Handover, MassSource } from "./handover.ts";
import { asReplayedHere, Origin } from "./origin.ts";
import { type OwnTable, packTable, unpackTable } from "./own-table.ts";
import type { Player } from "./player.ts";
import { STARTER, type Started } from "./protocol.ts";
import { Runner } from "./runner.ts";
import { FASTEST_ANIMATED, FIRST_VISIT, outlookOf, readView, type View, watchesWarmup } from "./view.ts";

const MISFIT: Failure = {
  message: "The sampler’s code does not fit this target. Mend the code, or choose another sampler.",
  field: "code",
};

const STAND_IN: Change = { source: "link", key: "link", patch: FIRST_VISIT.experiment };

const isInTarget = ({ line, field }: Failure) => line !== undefined && field === undefined;

export class Session implements Addressed {
  /** The last good experiment, which is the one running. */
  readonly running = signal<Started | undefined>(undefined);
  /** The editor's text, which may have an error. */
  readonly text = signal("");
  /** The table that goes with that text. It is kept while the text has an error, or does not fit it yet. */
  readonly table = signal<OwnTable | undefined>(undefined);
  /** Nothing runs while a figure is off the screen. */
  readonly isOutOfSight = signal(false);
  /** Curves to draw over the histogram of one unknown. */
  readonly overlays = signal<Overlay[]>([]);
  readonly drafts = new CodeDrafts();
  readonly view = signal<View>(FIRST_VISIT.view);
  readonly size = signal({ width: 800, height: 560 });
  readonly problems = signal<Partial<Record<Source, Failure>>>({});
  readonly samplers: Runner["samplers"];
  readonly replayed: Runner["replayed"];
  readonly player: Player;

  /** The key of the change that made `running`. */
  #lastKey = "";
  readonly #hasEditor: boolean;
  readonly #runner: Runner;
  readonly #changes = new Changes((change) => this.#apply(change));
  readonly #origin = new Origin();
  readonly notice = this.#origin.notice;

  /** The experiment as the controls show it: changes still on their way are included. */
  readonly experiment = computed<Experiment>(() =>
    Object.assign(
      {},
      this.running.value?.experiment ?? FIRST_VISIT.experiment,
      // A link can hold anything, so nothing of it is shown until the core has accepted it.
      ...this.#changes.waiting.value.map(({ source, patch }) => source !== "link" && patch),
    ),
  );

  readonly work = computed((): Work | undefined => {
    const experiment = this.running.value?.experiment;
    if (!experiment || this.#changes.waiting.value.some(({ source }) => source === "link")) return undefined;
    const { text, code } = this.problems.value;
    const waiting = text && this.table.value?.data !== experiment.data ? this.table.value : undefined;
    const draft = (text ?? code) && {
      table: waiting && packTable(waiting),
      text: text && this.text.value,
      code: this.drafts.of(experiment.sampler),
    };
    const contents = this.#origin.unopened.value ?? { experiment, engine: this.#origin.engine.value };
    return { contents: { ...contents, view: this.view.value }, key: this.#lastKey, draft };
  });

  readonly watchesWarmup = computed(() => watchesWarmup(this.experiment.value, this.view.value));

  /** The student's own window, if it suits the target. */
  readonly window = computed(() => {
    const { window } = this.view.value;
    return window?.length === Math.min(2, this.running.value?.target.unknowns.length ?? 0) ? window : undefined;
  });

  /** A figure on a sheet has no `page`, and so no editor. */
  constructor(page?: { isFirstVisit: boolean }) {
    this.#hasEditor = page !== undefined;
    const outlook = computed(() => outlookOf(this.experiment.value, this.view.value, this.size.value));
    this.#runner = new Runner(page?.isFirstVisit ? STARTER : "", outlook, this.view, (failure) => {
      if (failure.field === "code") this.#report({ code: failure, plot: failure });
      else this.#report({ plot: crashed(failure, TRY_RESET) });
    });
    ({ samplers: this.samplers, replayed: this.replayed, player: this.player } = this.#runner);
  }

  /** Ends the run and its worker for good. */
  close(): void {
    this.#changes.close();
    this.#runner.close();
  }

  open(contents: LinkContents = FIRST_VISIT, draft: Draft = {}): void {
    const view = readView(contents.view);
    batch(() => {
      this.#origin.set(contents);
      const lacksTable = contents.shelved && !contents.experiment?.data && this.#origin.isMendable;
      const experiment = experimentIn(lacksTable ? { experiment: contents.experiment } : contents);
      if (lacksTable) this.#origin.fault.value = { message: TABLE_LEFT_OUT };
      this.#changes.add({ ...STAND_IN, ...(!lacksTable && { patch: asReplayedHere(experiment) }), view });
      this.table.value = isObject(experiment.data) ? { ...view.table, data: experiment.data } : undefined;
      this.text.value = typeof experiment.target === "string" ? experiment.target : "";
      if (draft.text !== undefined && draft.text !== experiment.target) this.type(draft.text);
      if (draft.table) void unpackTable(draft.table).then((table) => table && this.choose(this.text.peek(), table));
      const kind = typeof experiment.sampler?.kind === "string" ? experiment.sampler.kind : "";
      if (draft.code === undefined) this.drafts.drop(kind);
      else this.drafts.type(kind, draft.code);
    });
  }

  refuse(failure: Failure): void {
    batch(() => {
      this.player.stop();
      this.running.value = undefined;
      this.problems.value = { link: failure };
    });
  }

  type(text: string): void {
    this.#retarget("text", { target: text });
  }

  typeCode(code: string): void {
    const { sampler } = this.experiment.peek();
    this.drafts.type(sampler.kind, code);
    this.change("code", "code", { sampler: { ...sampler, code } });
  }

  /** A built-in sampler as code for the present target. */
  codeFor(sampler: SamplerChoice): Promise<string | undefined> {
    return this.#runner.worker.call("samplerCode", sampler, this.experiment.peek()).catch((failure) => {
      if (failure.fatal) this.#runner.lose(failure);
      else this.#report({ sampler: failure });
      return undefined;
    });
  }

  /** Changes the text and its table together. With no table the data go: a column called y would change what a preset means. */
  choose(text: string, table?: Session["table"]["value"], patch?: Partial<Experiment>, view?: Partial<View>): void {
    batch(() => {
      this.table.value = table;
      this.#retarget(`choice ${performance.now()}`, { ...patch, target: text }, view);
    });
  }

  #retarget(key: string, patch: Partial<Experiment> & { target: string }, view?: Partial<View>): void {
    const { data, title, labels } = this.table.peek() ?? {};
    this.text.value = patch.target;
    this.#changes.add({
      source: "text",
      key,
      patch: { ...patch, data },
      view: { window: undefined, watched: undefined, table: data && { title, labels }, ...view },
    });
  }

  change(source: Source, key: string, patch: Partial<Experiment>, view?: Partial<View>): void {
    // A target that is only waiting for code that fits it goes with any new sampler.
    if (patch.sampler && this.problems.peek().text === MISFIT)
      this.#retarget(key, { ...patch, target: this.text.peek() }, view);
    else this.#changes.add({ source, key, patch, view });
  }

  reset(): void {
    this.change("run", "reset", {});
  }

  show(view: Partial<View>): void {
    this.view.value = { ...this.view.value, ...view };
  }

  async startAtTheBest(): Promise<void> {
    const point = await this.#runner.worker.call("bestPoint").catch(this.#runner.lose);
    if (point) this.change("run", "best start", { start: [point] }, { watchWarmup: false });
  }

  handover(from: MassSource): Promise<Handover | undefined> {
    return this.#runner.worker.call("handover", from).catch(this.#runner.lose);
  }

  /** The running experiment, with a trained model's weights, so that other workers need not train it again. */
  async portable(): Promise<Experiment> {
    const experiment = this.running.peek()?.experiment as Experiment;
    return isTrained(experiment.target)
      ? { ...experiment, target: await this.#runner.worker.call("withWeights", experiment.target) }
      : experiment;
  }

  csv(): Promise<Uint8Array> {
    const bytes = this.#runner.worker.call("csv");
    bytes.catch(this.#runner.lose);
    return bytes;
  }

  #report(problems: Partial<Record<Source, Failure>>): void {
    this.problems.value = { ...this.problems.peek(), ...problems };
  }

  async #apply(change: Change): Promise<void> {
    const { source, key, patch, view } = change;
    const running = source === "link" ? undefined : this.running.peek();
    if (!running && source !== "link") return this.#changes.finish();
    // A mended text runs with the settings of the link that it came in.
    const mended = source === "text" ? this.#origin.unopened.peek()?.experiment : undefined;
    const experiment = (
      mended ? { ...mended, target: patch.target, data: patch.data } : { ...running?.experiment, ...patch }
    ) as Experiment;
    const viewAfter = () => ({ ...(running && this.view.peek()), ...view }) as View;
    const playing = !running || this.player.playing.peek();
    let retriesCode = false;
    try {
      const hasStarted = await this.#runner.start({
        experiment,
        before: mended ? undefined : running,
        isSuperseded: this.#changes.isSuperseded,
        first: () => ({
          iterations: Number(playing && viewAfter().speed > FASTEST_ANIMATED),
          outlook: outlookOf(experiment, viewAfter(), this.size.peek()),
        }),
        accept: (started, isRecoded) => {
          retriesCode = key !== "code" && (!running || isRecoded);
          batch(() => this.#accept(change, started, experiment.sampler, viewAfter()));
        },
      });
      if (!hasStarted) this.#changes.finish();
      if (retriesCode) this.#retryCode();
    } catch (thrown) {
      const failure = thrown as Failure;
      // An interrupted change stays in the queue, to be tried on the new worker, unless a later one replaces it.
      if (failure.message === INTERRUPTED && !this.#changes.isSuperseded()) return;
      // So does a mended text that the link's settings do not suit, to be tried without them.
      if (mended && !failure.fatal && !isInTarget(failure)) return this.#origin.set();
      this.#decline(change, experiment.sampler, failure);
    }
  }

  #accept({ source, key }: Change, started: Started, sampler: SamplerChoice, view: View): void {
    this.#changes.finish();
    this.#lastKey = key;
    this.running.value = started;
    // An equal view would only draw the old run once more, just when the new one is due.
    if (JSON.stringify(view) !== JSON.stringify(this.view.peek())) this.view.value = view;
    if (source === "link") this.player.playing.value = true;
    else if (key !== "reset") this.#origin.set();
    // An error in the text stands until the text changes.
    const { text, code } =
      source === "link" ? { text: this.#origin.fault.peek(), code: undefined } : this.problems.peek();
    this.drafts.accept(sampler);
    this.problems.value = {
      text: source === "text" ? undefined : text,
      code: this.drafts.of(sampler) === undefined ? undefined : code,
    };
  }

  #decline({ source, key, view }: Change, sampler: SamplerChoice, failure: Failure): void {
    const isLatestLink =
      source === "link" && !this.#changes.waiting.peek().some((one, at) => at > 0 && one.source === "link");
    if (isLatestLink && this.#hasEditor && isInTarget(failure) && this.#origin.isMendable) {
      this.#origin.fault.value = failure;
      this.#changes.finish({ ...STAND_IN, view });
      return;
    }
    this.#changes.finish();
    if (failure.message === INTERRUPTED) this.player.stop();
    else if (source === "link") this.refuse(explained(failure));
    else if (failure.fatal && (source === "text" || source === "code")) {
      // As with any other error in it, the typing is kept as a draft, and the last good version runs.
      this.#report({ [source]: crashed(failure) });
      this.reset();
    } else if (failure.fatal) this.#runner.lose(failure);
    else if (failure.field === "code") this.#refuseCode(source, key, sampler, failure);
    else this.#report({ [source]: failure });
  }

  /** A draft that was refused may suit what has changed since. */
  #retryCode(): void {
    const draft = this.drafts.of(this.experiment.peek().sampler);
    if (draft !== undefined) this.typeCode(draft);
  }

  #refuseCode(source: Source, key: string, sampler: SamplerChoice, failure: Failure): void {
    if (key !== "code" && sampler.kind !== this.experiment.peek().sampler.kind) {
      // Code from earlier does not fit this target. It opens as a draft, over code that does.
      const { kind, code } = sampler;
      this.drafts.type(kind, String(code));
      void this.codeFor({ kind: kind === "gibbs" ? kind : "rwm" }).then((fitting) => {
        if (fitting !== undefined && fitting !== code)
          this.change("sampler", key, { sampler: { kind, code: fitting } });
      });
      return;
    }
    this.#report({ code: failure, ...(source === "text" && { text: MISFIT }) });
    if (source === "text" && key !== "code") this.#retryCode();
  }
}
