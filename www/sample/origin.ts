// The link that the work came from, for as long as the student has changed nothing.

import { computed, signal } from "@preact/signals";
import { ENGINE, engineNotice } from "../api/engine.ts";
import { type Experiment, isTrained } from "../api/experiment.ts";
import type { LinkContents } from "../api/link.ts";
import type { Failure } from "../worker/serve.ts";

/** Room for the longest target and the longest code. */
const LONGEST_MENDABLE = 250_000;
const STAND_IN =
  "This link’s target cannot run as it stands, so the plot shows an example instead. Mend its text or open its table, and it starts with the link’s settings.";

export class Origin {
  readonly #link = signal<LinkContents | undefined>(undefined);
  /** Why the link's target cannot run, while an example stands in for it. */
  readonly fault = signal<Failure | undefined>(undefined);

  readonly engine = computed(() => {
    const { engine = ENGINE, experiment } = this.#link.value ?? {};
    const target = experiment?.target ?? "";
    const isReplayed = isTrained(target) && !target.model && typeof target.engine === "number";
    return engine === ENGINE && isReplayed ? target.engine : engine;
  });

  readonly notice = computed(() => (this.fault.value ? STAND_IN : engineNotice("link", this.engine.value)));

  /** The link, while it waits for its target to be mended. */
  readonly unopened = computed(() => this.fault.value && this.#link.value);

  /** Whether the link has a text to put in the editor. */
  get isMendable(): boolean {
    const { data: _, ...rest } = this.#link.peek()?.experiment ?? ({} as Experiment);
    return typeof rest.target === "string" && JSON.stringify(rest).length <= LONGEST_MENDABLE;
  }

  /** With no link, the work is the student's own. */
  set(link?: LinkContents): void {
    this.#link.value = link;
    this.fault.value = undefined;
  }
}

/** A model that is replayed here is this engine's, whichever one trained it first. */
export function asReplayedHere(experiment: Experiment): Experiment {
  const { target } = experiment;
  const isOthers = isTrained(target) && !target.model && (target.engine ?? ENGINE) !== ENGINE;
  return isOthers ? { ...experiment, target: { ...target, engine: ENGINE } } : experiment;
}
