// A part of an exercise: one question, and how its answer is marked.

import type { Variable } from "../../api/formula.ts";
import type { Field, Fields } from "./blocks.ts";
import { SheetError } from "./error.ts";
import { type Figure, readFigure } from "./figure.ts";
import type { Call, Named, Settings } from "./values.ts";
import * as read from "./values.ts";

export const PART_KINDS = ["formula", "number", "choice", "code", "experiment", "writing"] as const;

/** Typed text, the chosen options, or an experiment's settings. */
export type Answer = string | string[] | Settings;

/** An answer that the sheet's author wrote down. The first is the model answer. */
interface Example {
  answer: Answer;
  right: boolean;
  line: number;
  /** Told to a student who makes this mistake. */
  because?: string;
}

interface Common {
  id: string;
  /** As in "8.1c". */
  number: string;
  line: number;
  ask: string;
  hints: string[];
  explanation?: string;
  points: number;
  examples: Example[];
}

export interface TypedPart extends Common {
  kind: "formula" | "number" | "code";
  /** What is done with the text: its value is compared, goals are tested, or it is run as a sampler. */
  check: "value" | "goals" | "sampler" | "gibbs";
  label?: string;
  starter: string;
  variables: Record<string, Variable>;
  definitions: Named[];
  forbid: string[];
  upToConstant: string[];
  at: Settings[];
  goals: Named[];
  /** The names that the goals read from the answer. */
  defines: string[];
  against?: Call;
  target?: string;
}

export interface ChoicePart extends Common {
  kind: "choice";
  options: { text: string; right: boolean; because?: string }[];
}

export interface ExperimentPart extends Common {
  kind: "experiment";
  figure: Figure;
  measures: Named[];
  goals: Named[];
}

export interface WritingPart extends Common {
  kind: "writing";
}

export type Part = TypedPart | ChoicePart | ExperimentPart | WritingPart;

/** The names that an answer may read. */
export const namesIn = ({ variables, definitions }: TypedPart): string[] => [
  ...Object.keys(variables),
  ...definitions.map(({ name }) => name),
];

function readExamples(fields: Fields, answerIn: (field: Field) => Answer): Example[] {
  return [fields.required("answer"), ...fields.all("also", "mistake")].map((field) => ({
    answer: answerIn(field),
    right: field.name !== "mistake",
    line: field.line,
    because: field.name === "mistake" ? fields.detail(field, "because")?.text : undefined,
  }));
}

function readTyped(kind: TypedPart["kind"], fields: Fields): Omit<TypedPart, keyof Common> {
  const list = (name: string) => read.items(fields.optional(name));
  const goals = fields.all("goal").map(read.labelled);
  const runs = kind === "code" && goals.length === 0;
  const check = runs ? read.oneOf(fields.required("check"), ["sampler", "gibbs", "value"]) : "value";
  const against = check === "value" ? undefined : fields.optional("against");
  return {
    kind,
    check: goals.length > 0 ? "goals" : check,
    label: fields.optional("label")?.text,
    starter: fields.optional("starter")?.text ?? "",
    variables: read.variables(fields.optional("variables")),
    definitions: check === "value" ? fields.all("let").map((field) => read.definition(field)) : [],
    forbid: list("forbid"),
    upToConstant: check === "value" ? list("up-to-constant") : [],
    at: check === "value" ? fields.all("at").map(read.settings) : [],
    goals,
    defines: goals.length > 0 ? list("defines") : [],
    against: against && read.call(against),
    target: check === "value" ? undefined : fields[check === "gibbs" ? "required" : "optional"]("target")?.text,
  };
}

function readChoice(fields: Fields): Pick<ChoicePart, "options" | "examples"> {
  const written = fields.all("right", "wrong");
  const options = written.map((field) => ({
    text: field.text,
    right: field.name === "right",
    because: fields.detail(field, "because")?.text,
  }));
  const rights = options.filter(({ right }) => right).map(({ text }) => text);
  if (rights.length === 0 || new Set(options.map(({ text }) => text)).size < Math.max(2, options.length))
    throw new SheetError(fields.line, "A choice needs two or more different options, and at least one `right:`.");
  const mistakes = written.filter(({ name }) => name === "wrong");
  return {
    options,
    examples: [
      { answer: rights, right: true, line: fields.line },
      ...mistakes.map(({ text, line }) => ({ answer: [text], right: false, line })),
    ],
  };
}

export function readPart(kind: Part["kind"], id: string, number: string, fields: Fields): Part {
  const points = kind === "writing" ? undefined : fields.optional("points");
  const common: Common = {
    id,
    number,
    line: fields.line,
    ask: fields.required("ask").text,
    hints: fields.all("hint").map(({ text }) => text),
    explanation: fields.optional("explanation")?.text,
    points: points ? Math.max(0, read.number(points)) : Number(kind !== "writing"),
    examples: [],
  };
  if (kind === "writing") return { ...common, kind };
  if (kind === "choice") return { ...common, kind, ...readChoice(fields) };
  if (kind !== "experiment")
    return { ...common, ...readTyped(kind, fields), examples: readExamples(fields, ({ text }) => text) };
  const goals = fields.all("goal").map(read.labelled);
  if (goals.length === 0) fields.required("goal");
  const figure = readFigure(id, fields);
  if (figure.show === "sweep" || figure.show === "compare")
    throw new SheetError(
      fields.line,
      "A goal is checked on one run, so an experiment shows `sample`, `train` or `plot`.",
    );
  const measures = fields.all("measure").map((field) => read.definition(field));
  return { ...common, kind, figure, goals, measures, examples: readExamples(fields, read.settings) };
}
