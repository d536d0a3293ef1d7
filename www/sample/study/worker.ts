// One of the pool's workers. It has one trial at a time.

import { serve } from "../../worker/serve.ts";
import { Trial, type TrialPlan } from "./trial.ts";

let trial: Trial | undefined;

const methods = {
  begin(plan: TrialPlan): void {
    trial?.free();
    trial = undefined;
    trial = new Trial(plan);
  },

  advance: () => (trial as Trial).advance(),
};

export type TrialWorker = typeof methods;

serve(methods);
