// A worker on another core. It keeps a copy of the run, to move the chains that it is lent.

import { type Experiment, Run } from "../api/index.ts";
import { serve } from "../worker/serve.ts";

let run: Run | undefined;

const methods = {
  prepare(experiment: Experiment): void {
    run?.free();
    run = new Run(experiment);
  },

  travel: (share: Uint8Array, iterations: number): Uint8Array | undefined => run?.travel(share, iterations),
};

export type CrewWorker = typeof methods;

serve(methods);
