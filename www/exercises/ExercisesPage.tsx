import { useEffect, useState } from "preact/hooks";
import type { Left } from "../page/pages.ts";
import { Refusal } from "../page/Refusal.tsx";
import { keep } from "../page/storage.ts";
import { lazy } from "../ui/lazy.tsx";
import { useLatest } from "../worker/use-latest.ts";
import { Actions } from "./Actions.tsx";
import { markAll } from "./engine/marks.ts";
import { modelWork } from "./engine/scene.ts";
import { FigureFrame } from "./figures/FigureFrame.tsx";
import { FigureNotice } from "./figures/FigureNotice.tsx";
import { Home } from "./Home.tsx";
import { ReportPage } from "./report/ReportPage.tsx";
import { SheetPage } from "./SheetPage.tsx";
import { type Desk, DeskContext } from "./work/context.ts";
import { entriesAt, openSheet, SHIPPED, visited } from "./work/place.ts";
import { Work } from "./work/work.ts";

const TOOLS = new Map([
  ["", Home],
  ["write", lazy(async () => (await import("./teach/SheetEditor.tsx")).SheetEditor)],
  ["marks", lazy(async () => (await import("./teach/MarksPage.tsx")).MarksPage)],
]);

function useFragment(): string {
  const [fragment, setFragment] = useState(location.hash);
  useEffect(() => {
    const follow = () => setFragment(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return fragment;
}

async function deskAt(address: string): Promise<Desk> {
  const opened = await openSheet(address);
  const work = Work.on(opened.sheet.id);
  if (!SHIPPED.has(address)) visited.set(opened.sheet.id, address);
  void markAll(opened.sheet, work);
  return { ...opened, work };
}

/** Its work comes from the link and is stored nowhere. A link with none shows the model answers. */
async function deskForFigure(address: string, id: string, packed: string | undefined): Promise<Desk> {
  const [opened, entries, work] = [await openSheet(address), await entriesAt(packed), new Work()];
  if (!opened.sheet.figures.has(id)) throw new Error("The sheet has no such figure.");
  for (const other of opened.sheet.parts.keys())
    if (!packed && other !== id) entries.set(other, modelWork(opened.sheet).entry(other));
  for (const [other, entry] of entries) work.change(other, entry);
  return { ...opened, work };
}

export function ExercisesPage() {
  const fragment = useFragment();
  const [address = "", step, figureId = "", packed] = fragment.slice(1).split("/");
  const [Tool, isAlone] = [TOOLS.get(address), step === "figure"];
  const key = Tool ? undefined : isAlone ? fragment : address;
  const latest = useLatest(key, () => (isAlone ? deskForFigure(address, figureId, packed) : deskAt(address)));
  const { value, failure } = key && latest.key === key ? latest : { value: undefined, failure: undefined };
  const desk = failure ? undefined : value;

  useEffect(() => {
    if (!isAlone) keep("Exercises", { fragment } satisfies Left);
    document.title = `Mixwell · ${desk?.sheet.title ?? "Exercises"}`;
  }, [fragment, isAlone, desk]);
  useEffect(() => scrollTo(0, 0), [address, step === "report"]);

  const figure = isAlone && desk?.sheet.figures.get(figureId);
  return (
    <DeskContext value={desk}>
      {!isAlone && <Actions desk={desk} />}
      {failure && <Refusal message={failure.message} />}
      {Tool && <Tool />}
      {figure && (
        <main class="alone" key={key}>
          {packed && <FigureNotice figure={figure} packed={packed} />}
          <FigureFrame figure={figure} isAlone />
        </main>
      )}
      {desk && !isAlone && (step === "report" ? <ReportPage /> : <SheetPage key={address} step={step} />)}
    </DeskContext>
  );
}
