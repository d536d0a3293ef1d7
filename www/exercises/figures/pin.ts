// A figure as it stands, for the report, and the link that replays it.

import type { Signal } from "@preact/signals";
import type { RefObject } from "preact";
import { type LinkContents, pack, writeLink } from "../../api/link.ts";
import { svgsIn } from "../../plots/exports.ts";
import { readTheme } from "../../plots/theme.ts";
import type { Scene } from "../engine/scene.ts";
import { settingsInWords } from "../text/numbers.ts";
import type { Desk } from "../work/context.ts";
import type { Entry, Pin } from "../work/file.ts";
import { figureFragment } from "../work/place.ts";

export interface Live {
  /** What a figure from the Sample or the Train page is running. */
  contents?(): LinkContents | undefined;
  /** Whether the picture has caught up with the settings and, `asEvidence`, has run long enough to show something. */
  isReady(asEvidence: boolean): boolean;
  /** Plays a run that has been kept still, since evidence needs draws. */
  release?(): void;
}

const [POLL_MILLISECONDS, MOST_POLLS] = [100, 1200];

/** It must be ready twice running, since the picture follows the run by a frame. */
export async function whenReady(live: RefObject<Live | undefined>, asEvidence: boolean): Promise<boolean> {
  for (let polls = 0, ready = 0; polls < MOST_POLLS; polls++) {
    if (asEvidence) live.current?.release?.();
    ready = live.current?.isReady(asEvidence) ? ready + 1 : 0;
    if (ready === 2) return true;
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
  }
  return false;
}

export interface ViewProps {
  scene: Scene;
  isSeen: boolean;
  live: RefObject<Live | undefined>;
  /** Receives the target's unknowns. */
  unknowns: Signal<string[]>;
}

export function isRandom({ figure, references }: Scene): boolean {
  return figure.show !== "plot" || /\b(randn?|\w+_rng)\(/.test(JSON.stringify([figure, references]));
}

export async function replayOf(
  { address, work }: Desk,
  scene: Scene,
  live?: Live,
): Promise<Pick<Pin, "page" | "fragment">> {
  const contents = live?.contents?.();
  if (contents) return { page: contents.training ? "Train" : "Sample", fragment: await writeLink(contents) };
  const { id, uses } = scene.figure;
  const entries = new Map<string, Entry>([
    ...scene.references.map(([other]) => [other, { answer: work.entry(other).answer }] as const),
    ...[...uses, id].map((other) => [other, { settings: scene.settings }] as const),
  ]);
  return { page: "Exercises", fragment: await figureFragment(address, id, entries) };
}

/** Typeset mathematics goes back to its source. */
function textOf(element: Element): string {
  const copy = element.cloneNode(true) as Element;
  for (const formula of copy.querySelectorAll(".katex"))
    formula.replaceWith(`$${formula.querySelector("annotation")?.textContent.trim()}$`);
  for (const aside of copy.querySelectorAll("[popover], [role=tooltip]")) aside.remove();
  for (const item of copy.querySelectorAll(".totals > span, br")) item.after(". ");
  for (const aside of copy.querySelectorAll("small")) aside.replaceWith(` (${aside.textContent.trim()})`);
  return copy.textContent.trim();
}

/** Undefined if the figure has nothing to show yet. */
export async function takePin(desk: Desk, scene: Scene, element: HTMLElement, live?: Live): Promise<Pin | undefined> {
  if (!element.isConnected) return undefined;
  const shown = (selector: string) => [...element.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const rowsOf = (table: Element) =>
    Array.from((table as HTMLTableElement).rows, (row) => Array.from(row.cells, textOf));
  const remarks = shown(".view .finding, .view .totals, .view .distances, .view .envelope .hint").map((one) => [
    textOf(one),
  ]);
  const tables = [...shown(".view table").map(rowsOf), remarks].filter((rows) => rows.length > 0);
  const note = [settingsInWords(scene.settings), ...shown("[data-testid=position]").map(textOf)]
    .filter(Boolean)
    .join(". ");
  // Reports are printed, so their pictures are light whatever the screen is.
  const paper = document.body.appendChild(Object.assign(document.createElement("div"), { className: "light" }));
  const theme = readTheme(paper);
  paper.remove();
  const [pictures, replay] = await Promise.all([svgsIn(element, theme), replayOf(desk, scene, live)]);
  if (pictures.length + tables.length === 0) return undefined;
  const seed = isRandom(scene) ? Number(scene.settings.seed) : undefined;
  return { figure: scene.figure.id, note, seed, ...replay, pictures: await pack({ pictures }), tables };
}
