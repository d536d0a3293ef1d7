// Runs an experiment from its settings, and tests its goals. It runs in a worker.

import { core } from "../../api/core.ts";
import { Run, Trainer } from "../../api/index.ts";
import { count } from "../../ui/format.ts";
import { isBadInput } from "../../worker/serve.ts";
import type { RunFigure, TrainFigure } from "../format/figure.ts";
import type { ExperimentPart } from "../format/part.ts";
import type { Named } from "../format/values.ts";
import { figure as written } from "../text/numbers.ts";
import { type Plan, plan, planTraining, scopeOfRun } from "./plan.ts";
import type { Scene } from "./scene.ts";
import { listOf, mentions, Scope, type Values } from "./scope.ts";

export interface Goal {
  text: string;
  met: boolean;
  /** The measurements that decided it. */
  seen: string;
}

/** As many as the figure shows, so that both give the same distance. */
const MODEL_DRAWS = 1000;
const LONGEST_SHOWN = 8;

/** `shown` are the names whose values are worth telling. */
export function testGoals(goals: Named[], values: Values, shown: string[] = []): Goal[] {
  return goals.map(({ name: text, code }) => {
    const seen = shown
      .filter((name) => mentions(code, name) && listOf(values[name]).length <= LONGEST_SHOWN)
      .map(
        (name) =>
          `${name} ${listOf(values[name])
            .map((value) => written(value))
            .join("; ")}`,
      )
      .join(" · ");
    try {
      const truths = core().formulaValue({ code, values });
      return { text, met: truths.length > 0 && truths.every(Boolean), seen };
    } catch (error) {
      // Vectors of the wrong length, for one, do not meet a goal that assumed the right one.
      if (!isBadInput(error)) throw error;
      return { text, met: false, seen: shown.length > 0 ? error.message : "" };
    }
  });
}

interface Measured {
  scope: Scope;
  measured: Values;
  /** What was run, in words. */
  account: string;
}

function measureRun(scene: Scene, wanted: (name: string) => boolean): Measured {
  const { scope, unknowns } = scopeOfRun(scene);
  const { iterations } = scene.figure as RunFigure;
  const [{ experiment, call }] = plan(scene).runs as [Plan["runs"][number]];
  const run = new Run(experiment);
  try {
    const { warmup, chains } = run.progress();
    run.step(warmup + iterations);
    const summary = run.summary();
    const variables = unknowns.map((name) => summary.variables[name]);
    const each = (name: "mean" | "sd" | "essBulk" | "rhat") => variables.map((found) => found?.[name] ?? Number.NaN);
    const spent = summary.evaluations - summary.warmupEvaluations;
    const pooled = (name: string) => [name, run.draws(name).flatMap((chain) => Array.from(chain))];
    const measured: Values = {
      ...Object.fromEntries(unknowns.filter(wanted).map(pooled)),
      means: each("mean"),
      sds: each("sd"),
      ess: each("essBulk"),
      rhat: each("rhat"),
      acceptance: summary.acceptanceByUnknown ?? summary.acceptance,
      evaluations: spent,
      // Gibbs code may never evaluate the target, so a draw counts as one evaluation at least.
      efficiency: (1000 * Math.min(...each("essBulk"))) / Math.max(spent, summary.draws),
      divergences: summary.divergences,
    };
    const sampler = "code" in experiment.sampler ? "your code" : `the built-in \`${call.kind}\``;
    const size = `${count(chains)} ${chains === 1 ? "chain" : "chains"} of ${count(iterations)} iterations`;
    const own = scene.isOwn ? " The model or the data were not the sheet’s." : "";
    return { scope, measured, account: `Checked on ${size}, with ${sampler} and seed ${scope.seed}.${own}` };
  } finally {
    run.free();
  }
}

function measureTraining(scene: Scene): Measured {
  const { training, langevin: chains } = planTraining(scene);
  const [scope, trainer] = [new Scope(scene), new Trainer(training)];
  try {
    trainer.step((scene.figure as TrainFigure).iterations);
    const { langevin, distance, baseline } = trainer.compare(MODEL_DRAWS, chains);
    const [x, y] = [0, 1].map((axis) => langevin.filter((_, at) => at % 2 === axis)) as [Float64Array, Float64Array];
    const { kl, heldOut } = trainer.likelihood({ quick: true });
    const { iteration, stopped } = trainer.progress();
    const account = `Checked after ${count(iteration)} iterations with seed ${scope.seed}.${stopped ? " Training had broken down." : ""}`;
    return { scope, measured: { x, y, distance, baseline, kl, nll: heldOut }, account };
  } finally {
    trainer.free();
  }
}

export function runExperiment({ goals, measures }: ExperimentPart, scene: Scene): { goals: Goal[]; account: string } {
  const wanted = (name: string) => [...goals, ...measures].some(({ code }) => mentions(code, name));
  const { scope, measured, account } =
    scene.figure.show === "plot"
      ? { scope: new Scope(scene), measured: {}, account: "" }
      : scene.figure.show === "train"
        ? measureTraining(scene)
        : measureRun(scene, wanted);
  const shown = [
    ...Object.keys(measured).filter((name) => !(name in scope.values)),
    ...measures.map(({ name }) => name),
  ];
  Object.assign(scope.values, { ...measured, ...scope.values });
  scope.define(measures);
  return { goals: testGoals(goals, scope.values, shown), account };
}
