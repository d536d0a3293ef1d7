// Gathers what a figure needs from the sheet and the student's work, as plain data for a worker.

import { ENGINE } from "../../api/engine.ts";
import type { Experiment } from "../../api/index.ts";
import { readTable } from "../../api/table.ts";
import { type Control, type Figure, isDistribution } from "../format/figure.ts";
import type { Answer, Part } from "../format/part.ts";
import { referencesIn, type Sheet } from "../format/sheet.ts";
import type { Settings } from "../format/values.ts";
import type { Entry } from "../work/file.ts";

export interface Entries {
  entry(id: string): Entry;
}

export interface Scene {
  figure: Figure;
  /** Its own, and those of the figures that it uses. */
  controls: Control[];
  settings: Settings;
  /** What each `{{id}}` stands for. For an unanswered part there is only its number. */
  references: [id: string, { text?: string; number?: string }][];
  table?: string;
  /** The model or the data are the student's own, so the sheet's starting point does not apply. */
  isOwn: boolean;
  /** The table, once it has been read. */
  data?: Experiment["data"];
}

export interface Question {
  part: Part;
  answer: Answer;
  scene?: Scene;
}

/** A formula may be typed as `v = …`, or with a comment. What goes into a figure is the expression alone. */
export function expressionIn(text: string): string {
  return text.replace(/#.*/g, "").replace(/^[^=<>!\n]*=(?!=)/, (left) => " ".repeat(left.length));
}

/** The given value if it suits the control, which it may not once a sheet has been revised. */
function settingOf(control: Control, given: Settings[string] | undefined): Settings[string] {
  if (control.is === "menu") return control.options.find((option) => option === given) ?? control.options[0] ?? "";
  if (control.is === "paste") return Array.isArray(given) ? given : [];
  if (control.is === "entry") return typeof given === "string" ? given : control.value;
  if (control.is === "slider")
    return typeof given === "number" || (control.perUnknown && Array.isArray(given)) ? given : control.value;
  return Array.isArray(given) && given.length === control.value.length && isDistribution(given) ? given : control.value;
}

function controlsOf(sheet: Sheet, figure: Figure): Control[] {
  const all = [...figure.controls, ...figure.uses.flatMap((id) => sheet.figures.get(id)?.controls ?? [])];
  return all.filter(({ name }, at) => all.findIndex((other) => other.name === name) === at);
}

/** `given` stands in for the figure's present settings. */
export function sceneOf(sheet: Sheet, figure: Figure, work: Entries, given?: Settings): Scene {
  const own = given ?? work.entry(figure.id).settings ?? {};
  const borrowed = (name: string) => {
    const lender = figure.uses.find((id) => sheet.figures.get(id)?.controls.some((control) => control.name === name));
    return given?.[name] ?? work.entry(lender ?? "").settings?.[name];
  };
  const controls = controlsOf(sheet, figure);
  const settings: Settings = { seed: typeof own.seed === "number" ? own.seed : figure.seed };
  for (const control of controls)
    settings[control.name] = settingOf(
      control,
      figure.controls.includes(control) ? own[control.name] : borrowed(control.name),
    );
  if (figure.show === "sample" && figure.samplers.length > 1)
    settings.sampler =
      (figure.samplers.find(({ called }) => called === own.sampler) ?? figure.samplers[0])?.called ?? "";
  if (own.builtin === 1) settings.builtin = 1;

  const typed = (id: string) => {
    const { answer } = work.entry(id);
    return typeof answer === "string" && answer.trim() ? answer : sheet.materials.get(id)?.text;
  };
  const references: Scene["references"] = referencesIn({ ...figure, caption: "", suggestion: "" }).map((id) => {
    if (controls.some(({ name }) => name === id)) return [id, { text: String(settings[id]) }];
    const [part, text] = [sheet.parts.get(id), typed(id)];
    const isExpression = text && part && part.kind !== "code";
    return [id, { text: isExpression ? `(${expressionIn(text).trim()})` : text, number: part?.number }];
  });
  const data = "data" in figure ? figure.data : undefined;
  const isOwn = [data ?? "", ...references.map(([id]) => id)].some(
    (id) => sheet.materials.has(id) && typed(id) !== sheet.materials.get(id)?.text,
  );
  return { figure, controls, settings, references, table: data && typed(data), isOwn };
}

/** It changes whenever the figure would. */
export const keyOf = ({ figure, settings, references, table }: Scene): string =>
  JSON.stringify([figure, settings, references, table]);

/** Undefined if there is no answer of the kind that the part takes. */
export function answerTo(part: Part, work: Entries): Answer | undefined {
  const { answer } = work.entry(part.id);
  if (part.kind === "choice") return Array.isArray(answer) && answer.length > 0 ? answer : undefined;
  if (part.kind === "experiment") return typeof answer === "object" && !Array.isArray(answer) ? answer : undefined;
  return typeof answer === "string" && answer.trim() ? answer : undefined;
}

/** Undefined if there is nothing to mark. */
export function questionOf(
  sheet: Sheet,
  part: Part,
  work: Entries,
  answer = answerTo(part, work),
): Question | undefined {
  if (answer === undefined || part.kind === "writing") return undefined;
  const scene = part.kind === "experiment" ? sceneOf(sheet, part.figure, work, answer as Settings) : undefined;
  return { part, answer, scene };
}

/** The work of a student who gave every model answer. */
export function modelWork(sheet: Sheet): Entries {
  const entry = (id: string): Entry => {
    const part = sheet.parts.get(id);
    const answer = part?.examples[0]?.answer;
    return { answer, engine: ENGINE, settings: part?.kind === "experiment" ? (answer as Settings) : undefined };
  };
  return { entry };
}

/** Reading a table is asynchronous, and a worker's calls are not. */
export async function withData(scene: Scene): Promise<Scene> {
  return scene.table ? { ...scene, data: (await readTable(scene.table)).columns } : scene;
}
