// A live figure, as a sheet describes it.

import type { Range } from "../../api/index.ts";
import type { Field, Fields } from "./blocks.ts";
import { SheetError } from "./error.ts";
import { checkLimit } from "./limits.ts";
import * as read from "./values.ts";
import { type Call, NAME, type Named } from "./values.ts";

export interface Slider {
  is: "slider";
  name: string;
  value: number;
  range: Range;
  logarithmic: boolean;
  whole: boolean;
  /** It is a vector, with a slider for each of the target's unknowns. */
  perUnknown: boolean;
}

export type Control =
  | Slider
  | { is: "menu"; name: string; options: string[] }
  | { is: "bars"; name: string; value: number[] }
  | { is: "entry"; name: string; value: string }
  | { is: "paste"; name: string; code: string };

export interface Axis {
  name: string;
  /** A formula for its two ends. */
  range?: string;
}

const LAYERS = ["curve", "dots", "histogram", "mark", "contour", "path"] as const;

export interface Layer extends Named {
  is: (typeof LAYERS)[number];
  /** Where a path starts. */
  from?: string;
}

export interface SamplerCall extends Call {
  called: string;
  /** What runs in its place, if the student has no code or chooses so. */
  builtin?: Call;
}

interface Common {
  id: string;
  caption: string;
  /** What to do with it. Unlike the caption, this stays out of the report. */
  suggestion: string;
  controls: Control[];
  /** The figures whose settings this one reads too. */
  uses: string[];
  definitions: Named[];
  seed: number;
}

export interface PlotFigure extends Common {
  show: "plot";
  x?: Axis;
  y?: Axis;
  layers: Layer[];
  /** How many times a path's update is made. */
  steps: string;
  rows: Named[];
  terms?: string;
}

/** The first three are shown when a figure does not choose. */
export const SAMPLE_PANELS = ["plot", "transport", "findings", "diagnostics", "pairs", "traces", "table"];
export const TRAIN_PANELS = ["plot", "transport", "findings", "scores", "comparison"];

export interface RunFigure extends Common {
  show: "sample" | "sweep" | "compare";
  target: string;
  /** The id of a `data` block. */
  data?: string;
  samplers: SamplerCall[];
  /** Formulas for `chains`, `warmup` and `start`. */
  run: Named[];
  /** Of a checked run, or of each run in a sweep. */
  iterations: number;
  /** What each sampler in a comparison may spend. */
  evaluations: number;
  panels: string[];
  window?: Range[];
  logAxis: boolean;
  speed: number;
  /** Drawn over the histogram. */
  layers: Layer[];
  vary: { name: string; values: number[] }[];
}

export interface TrainFigure extends Common {
  show: "train";
  training: Call;
  /** The Langevin chains whose draws are compared with the grid's. */
  langevin: Named[];
  iterations: number;
  panels: string[];
  speed: number;
}

export type Figure = PlotFigure | RunFigure | TrainFigure;

/** Settings that every figure may have. */
const RESERVED = ["seed", "sampler", "builtin"];

function readSlider(field: Field): Slider {
  const example = "gamma = 0.5 in [0.01, 3], log";
  const [declaration = "", ...words] = read.items(field);
  const pattern = new RegExp(`^(${NAME})(\\[dim\\])? *= *(\\S+) +in +(.*)$`, "s");
  const [, name = read.refuse(field, example), vector, value = "", ends = ""] = pattern.exec(declaration) ?? [];
  const flags = words.map((word) => read.oneOf(field, ["log", "whole"], word));
  const range = read.range(field, ends, example);
  if (flags.includes("log") && range[0] <= 0) throw new SheetError(field.line, "A `log` slider must stay above 0.");
  return {
    is: "slider",
    name,
    value: read.number(field, value, example),
    range,
    logarithmic: flags.includes("log"),
    whole: flags.includes("whole"),
    perUnknown: Boolean(vector),
  };
}

function readControl(field: Field): Control {
  if (field.name === "slider") return readSlider(field);
  const { name, code } = read.definition(field);
  if (field.name === "menu") {
    const options = read.items(field, code);
    checkLimit(field.line, options.length, "options in a menu");
    return { is: "menu", name, options };
  }
  if (field.name === "entry") return { is: "entry", name, value: code };
  if (field.name === "paste") return { is: "paste", name, code };
  const value = read.numbers(field, code, "P = [0.5, 0.5]");
  if (isDistribution(value) && value.length >= 2 && value.length <= 12) return { is: "bars", name, value };
  throw new SheetError(field.line, "Bars take 2 to 12 probabilities that add up to 1.");
}

export function isDistribution(values: number[]): boolean {
  return values.every((value) => value >= 0) && Math.abs(values.reduce((sum, value) => sum + value, -1)) < 1e-9;
}

function readAxis(field: Field | undefined): Axis | undefined {
  const [, name, range] = /^(.*) in (\[.*)$/s.exec(field?.text ?? "") ?? [];
  return field && { name: name ?? field.text, range };
}

function readLayers(fields: Fields, kinds: readonly Layer["is"][]): Layer[] {
  return fields.all(...kinds).map((field) => {
    const from = field.name === "path" ? fields.detail(field, "from")?.text : undefined;
    if (field.name === "path" && !from) throw new SheetError(field.line, "Follow a `path:` with `from: [x, y]`.");
    return { is: field.name as Layer["is"], ...read.labelled(field), from };
  });
}

function readPlot(fields: Fields): Omit<PlotFigure, keyof Common> {
  const [x, y] = [readAxis(fields.optional("x")), readAxis(fields.optional("y"))];
  const layers = readLayers(fields, LAYERS);
  if (layers.length > 0 && !x?.range)
    throw new SheetError(fields.line, "A plot needs an axis, as in `x: x in [0, 1]`.");
  if (layers.some(({ is }) => is === "contour") && !y?.range)
    throw new SheetError(fields.line, "A contour needs a second axis, as in `y: y in [0, 1]`.");
  const [steps = "50", terms] = ["steps", "terms"].map((name) => fields.optional(name)?.text);
  return { show: "plot", x, y, layers, steps, terms, rows: fields.all("row").map(read.labelled) };
}

function readPlayback(fields: Fields, panels: readonly string[], usualSpeed: number) {
  const [chosen, iterations, speed] = ["panels", "iterations", "speed"].map((name) => fields.optional(name));
  return {
    panels: chosen ? read.items(chosen).map((name) => read.oneOf(chosen, panels, name)) : panels.slice(0, 3),
    iterations: iterations ? read.number(iterations) : 2000,
    speed: speed ? read.number(speed) : usualSpeed,
  };
}

function readRun(fields: Fields, show: RunFigure["show"]): Omit<RunFigure, keyof Common> {
  const samplers = fields.all("sampler").map((field) => {
    const [called, builtin] = ["called", "builtin"].map((name) => fields.detail(field, name, ["called", "builtin"]));
    const call = read.call(field);
    return { ...call, called: called?.text ?? call.kind, builtin: builtin && read.call(builtin) };
  });
  if (samplers.length === 0) fields.required("sampler");
  const [window, axis, evaluations] = ["window", "axis", "evaluations"].map((name) => fields.optional(name));
  const vary = (show === "sweep" ? fields.all("vary") : []).map((field) => {
    const { name, code } = read.definition(field);
    return { name, values: read.numbers(field, code, "nu = [1, 3, 30]") };
  });
  if (show === "sweep" && vary.length === 0) fields.required("vary");
  return {
    show,
    target: fields.required("target").text,
    data: fields.optional("data")?.text,
    samplers,
    run: fields.all("chains", "warmup", "start").map(({ name, text }) => ({ name, code: text })),
    ...readPlayback(fields, SAMPLE_PANELS, 1000),
    evaluations: evaluations ? read.number(evaluations) : 100_000,
    window: window && read.items(window).map((ends) => read.range(window, ends, "[-4, 4], [0, 1]")),
    logAxis: axis !== undefined && read.oneOf(axis, ["linear", "log"]) === "log",
    layers: show === "sample" ? readLayers(fields, ["curve"]) : [],
    vary,
  };
}

export function readFigure(id: string, fields: Fields): Figure {
  const controls: Control[] = [];
  for (const field of fields.all("slider", "menu", "bars", "entry", "paste")) {
    const control = readControl(field);
    if ([...RESERVED, ...controls.map(({ name }) => name)].includes(control.name))
      throw new SheetError(field.line, `The name \`${control.name}\` is taken.`);
    checkLimit(field.line, controls.push(control), "controls in a figure");
  }
  const seed = fields.optional("seed");
  const common: Common = {
    id,
    caption: fields.required("caption").text,
    suggestion: fields.optional("try")?.text ?? "",
    controls,
    uses: read.items(fields.optional("use")),
    definitions: fields.all("let").map((field) => read.definition(field)),
    seed: seed ? read.number(seed) : 1,
  };
  checkLimit(fields.line, common.uses.length, "figures to use");
  const show = read.oneOf(fields.required("show"), ["plot", "sample", "sweep", "compare", "train"]);
  if (show === "plot") return { ...common, ...readPlot(fields) };
  if (show !== "train") return { ...common, ...readRun(fields, show) };
  const [training, langevin] = [read.call(fields.required("training")), fields.optional("langevin")];
  return {
    ...common,
    show,
    training,
    langevin: langevin ? read.items(langevin).map((item) => read.definition(langevin, item)) : [],
    ...readPlayback(fields, TRAIN_PANELS, 1000),
  };
}
