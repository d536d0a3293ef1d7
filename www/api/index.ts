// The package `mixwell`. The page's worker uses this same API.

export type {
  Chances,
  CodeDescription,
  Dataset,
  Diagnostics,
  DrawsSummary,
  EnvelopeView,
  ExactSummary,
  Finding,
  Histogram,
  Likelihood,
  Noted,
  PairsColumn,
  Part,
  Population,
  Portrait,
  Progress,
  Quantile,
  Reading as SamplerReading,
  Recipe,
  Sampler,
  SamplerVerdict,
  Setting,
  Slider,
  Story,
  Summary,
  TargetDescription,
  Trace,
  TrainingChoice,
  TrainingForm,
  TrainingOptions,
  TrainingProgress,
  TrainingSetting,
  Unknown,
  Vocabulary,
} from "../core/mixwell.js";
export { checkSampler, type GivenInput, type SamplerQuestion } from "./check.ts";
export { codeVocabulary, describeCode, samplerCode } from "./code.ts";
export { describeTarget, diagnose, init, samplers } from "./core.ts";
export { Draws, type DrawsTable } from "./draws.ts";
export type { Experiment, InputError, SamplerChoice } from "./experiment.ts";
export { checkFormula, type FormulaQuestion, type FormulaVerdict } from "./formula.ts";
export type { Landscape } from "./landscape.ts";
export { fromLink, toLink } from "./link.ts";
export type { Numbers, Range } from "./numbers.ts";
export { Run } from "./run.ts";
export type {
  ColumnKind,
  DecimalMark,
  Fix,
  Reading,
  Separator,
  Table,
  TableError,
  TableOptions,
} from "./table/types.ts";
export { dropIncompleteRows, incompleteRows, readTable } from "./table.ts";
export { type Comparison, Trainer, trainingOptions } from "./trainer.ts";
export type { Model, SettingValue, ShortRun, Stroke, TrainedTarget, Training } from "./training.ts";
