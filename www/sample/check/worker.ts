// Runs the checker, which takes about a second, away from the page.

import { checkSampler } from "../../api/check.ts";
import { serve } from "../../worker/serve.ts";

const methods = { check: checkSampler };

export type CheckWorker = typeof methods;

serve(methods);
