// The page's side of the sampling worker: it starts runs, paces them, and tells when one is lost.

import { type ReadonlySignal, signal } from "@preact/signals";
import { isTrained } from "../api/experiment.ts";
import type { Experiment, Sampler, TrainedTarget } from "../api/index.ts";
import { INTERRUPTED, PATIENCE_MILLISECONDS, Remote } from "../worker/remote.ts";
import type { Failure } from "../worker/serve.ts";
import { codeOf } from "./code/code-of.ts";
import { Player } from "./player.ts";
import type { Outlook, Started } from "./protocol.ts";
import type { View } from "./view.ts";
import type { SampleWorker } from "./worker.ts";

interface Start {
  experiment: Experiment;
  /** The run that this one is a change of. */
  before?: Started;
  /** What the first picture is to show. */
  first(): { iterations: number; outlook: Outlook };
  isSuperseded(): boolean;
  /** Called as the worker accepts the run, before its first picture. */
  accept(started: Started, isRecoded: boolean): void;
}

export class Runner {
  readonly samplers = signal<Sampler[]>([]);
  /** The iteration reached, while the training of a link's model is being replayed. */
  readonly replayed = signal<number | undefined>(undefined);
  readonly player: Player;
  readonly worker: Remote<SampleWorker>;
  readonly #onLoss: (failure: Failure) => void;

  /** `onLoss` hears that the run went with its worker, or that its code failed. */
  constructor(
    name: string,
    outlook: ReadonlySignal<Outlook>,
    view: ReadonlySignal<View>,
    onLoss: (failure: Failure) => void,
  ) {
    this.#onLoss = onLoss;
    this.worker = new Remote(
      () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name }),
      this.lose,
    );
    this.player = new Player((...request) => this.worker.call("advance", ...request).catch(this.lose), outlook, view);
    this.#askForSamplers();
  }

  readonly lose = (failure: Failure): undefined => {
    this.player.stop();
    if (failure.message !== INTERRUPTED) this.#onLoss(failure);
  };

  close(): void {
    this.player.close();
    this.worker.abandon(INTERRUPTED);
  }

  /** Returns whether the run started, which it need not once it is superseded. Rejects with a `Failure`. */
  async start({ experiment, before, first, isSuperseded, accept }: Start): Promise<boolean> {
    const { target, data, sampler } = experiment;
    const edited =
      before && (target !== before.experiment.target || data !== before.experiment.data) ? before : undefined;
    const codes = before ? [before.experiment.sampler, sampler].map(codeOf) : [];
    const isRecoded = codes[0] !== codes[1] || (edited !== undefined && codes[0] !== undefined);
    const recoded =
      before && isRecoded
        ? { sliders: before.codeSliders, targetSliders: before.target.sliders, from: edited?.experiment }
        : undefined;
    // One long iteration, or one slow target, must not hold up what was asked for after it.
    const impatience = setInterval(() => {
      if (this.player.isWaiting || isSuperseded()) this.worker.abandon(INTERRUPTED);
    }, PATIENCE_MILLISECONDS);
    this.player.hold();
    try {
      if (isTrained(target) && !(await this.#replay(target, isSuperseded))) return false;
      const starting = this.worker.call("start", experiment, before !== undefined && !edited, edited?.target, recoded);
      // Asked for straight away, so that the worker does not sit idle while the page takes in the new target.
      const { iterations, outlook } = first();
      const picture = this.worker.call("first", { iterations }, outlook).catch(this.lose);
      const started = await starting;
      accept({ ...started, experiment: { ...started.experiment, data } }, isRecoded);
      this.player.restart(picture);
      if (this.samplers.peek().length === 0) this.#askForSamplers();
      return true;
    } finally {
      clearInterval(impatience);
      this.player.release();
    }
  }

  #askForSamplers(): void {
    // If this fails, so does the next start, which reports it.
    this.worker.call("samplers").then(
      (samplers) => (this.samplers.value = samplers),
      () => {},
    );
  }

  /** Returns whether it finished. */
  async #replay(target: TrainedTarget, isSuperseded: () => boolean): Promise<boolean> {
    try {
      do this.replayed.value = await this.worker.call("replay", target);
      while (this.replayed.peek() !== undefined && !isSuperseded());
      return this.replayed.peek() === undefined;
    } finally {
      this.replayed.value = undefined;
    }
  }
}
