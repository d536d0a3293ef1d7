// Marks, on the page. They are worked out from the answers and never stored.

import { type Signal, signal } from "@preact/signals";
import { asEngine, engineNotice } from "../../api/engine.ts";
import type { Failure } from "../../worker/serve.ts";
import type { Part } from "../format/part.ts";
import type { Sheet } from "../format/sheet.ts";
import { quick, slow, training } from "./lanes.ts";
import type { Mark } from "./mark.ts";
import { answerTo, type Entries, keyOf, type Question, questionOf, withData } from "./scene.ts";

interface Marking {
  done: Promise<Mark>;
  mark?: Mark;
}

/** For each part, by the answer and all that its mark depends on. */
const markings = new WeakMap<Part, Signal<Map<string, Marking>>>();

function markingsOf(part: Part): Signal<Map<string, Marking>> {
  const found = markings.get(part) ?? signal(new Map<string, Marking>());
  markings.set(part, found);
  return found;
}

const keyFor = ({ answer, scene }: Question) => (scene ? keyOf(scene) : JSON.stringify(answer));

function laneOf(part: Part) {
  if (part.kind === "experiment") return part.figure.show === "train" ? training : slow;
  return part.kind === "code" && (part.check === "sampler" || part.check === "gibbs") ? slow : quick;
}

export function markQuestion(question: Question, background = false): Promise<Mark> {
  const [known, key] = [markingsOf(question.part), keyFor(question)];
  const earlier = known.peek().get(key);
  if (earlier && !earlier.mark?.isUnmarked) return earlier.done;
  const record = (marking: Marking) => (known.value = new Map(known.peek()).set(key, marking));
  const done: Promise<Mark> = laneOf(question.part)
    .run(
      async (worker) => worker.call("mark", { ...question, scene: question.scene && (await withData(question.scene)) }),
      background,
    )
    .catch(({ message, fatal }: Failure): Mark => ({ right: false, message, isUnmarked: fatal }))
    .then((mark) => {
      record({ done, mark });
      return mark;
    });
  record({ done });
  return done;
}

export async function markAll(sheet: Sheet, work: Entries): Promise<void> {
  const questions = [...sheet.parts.values()].map((part) => questionOf(sheet, part, work));
  await Promise.all(questions.map((question) => question && markQuestion(question, true)));
}

export type Status = "blank" | "written" | "unchecked" | "checking" | "right" | "wrong";

export const STATUS_WORDS: Record<Status, string> = {
  blank: "not answered",
  written: "written, not marked",
  unchecked: "not checked",
  checking: "being checked",
  right: "right",
  wrong: "not right",
};

/** Where a part stands with the answer as it is now. */
export function standing(sheet: Sheet, part: Part, work: Entries): { status: Status; mark?: Mark } {
  const question = questionOf(sheet, part, work);
  if (!question) return { status: answerTo(part, work) ? "written" : "blank" };
  const marking = markingsOf(part).value.get(keyFor(question));
  if (!marking?.mark) return { status: marking ? "checking" : "unchecked" };
  // An experiment is marked by running it again, so on another engine its mark may change.
  const isRun = part.kind === "experiment" && part.figure.show !== "plot";
  const notice = isRun && engineNotice("experiment", asEngine(work.entry(part.id).engine));
  const mark = notice ? { ...marking.mark, message: `${marking.mark.message} ${notice}`.trim() } : marking.mark;
  return { status: mark.isUnmarked ? "unchecked" : mark.right ? "right" : "wrong", mark };
}

export function score(sheet: Sheet, parts: Iterable<Part>, work: Entries) {
  const total = { points: 0, possible: 0, written: 0, writable: 0, checking: 0 };
  for (const part of parts) {
    const { status, mark } = standing(sheet, part, work);
    total.possible += part.points;
    total.points += status === "right" ? part.points : 0;
    total.writable += Number(part.kind === "writing");
    total.written += Number(status === "written");
    total.checking += Number(status === "checking" || (status === "unchecked" && !mark));
  }
  return total;
}
