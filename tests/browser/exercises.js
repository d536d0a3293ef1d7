// What the browser tests do on the Exercises page.

import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { readSheet } from "../../www/exercises/format/sheet.ts";
import { browserOf, button, downloaded, enter } from "./page.js";

export const shipped = (id) => readSheet(readFileSync(`www/exercises/sheets/${id}.md`, "utf8"));
export const partOn = (page, number) => page.getByRole("region", { name: `Part ${number}`, exact: true });
export const answerBox = (page, number) => page.getByRole("textbox", { name: `Answer to ${number}`, exact: true });
export const markOf = (page, number) =>
  expect.poll(() => partOn(page, number).getByRole("status", { name: "Mark" }).textContent(), { timeout: 120_000 });
export const scoreOn = (page) =>
  expect.poll(() => page.getByTestId("score").first().textContent(), { timeout: 120_000 });

export const saved = async (page, name) => String(await downloaded(page, button(page, name)));

/** `files` maps each name to its text. */
export async function upload(page, name, files) {
  const chosen = Object.entries(files).map(([name, text]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  }));
  // Firefox's own dialog would stay open, and keep the next from opening.
  if (browserOf(page) === "firefox") return button(page, name).locator("+ input").setInputFiles(chosen);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, name).click()]);
  await chooser.setFiles(chosen);
}

async function setControls(region, settings) {
  await region.getByRole("figure").scrollIntoViewIfNeeded();
  for (const [name, value] of Object.entries(settings)) {
    if (typeof value === "string") await region.getByRole("combobox", { name }).selectOption(value);
    else if (typeof value === "number") await enter(region, name, value);
    else
      for (const [at, one] of value.entries()) {
        const field = region.locator(`input[type=text][aria-label^="${name} for "]`).nth(at);
        await field.fill(String(one));
        await field.press("Enter");
      }
  }
}

/** Gives an answer as a student would, and presses Check. Roles are slow to find on a long page, so this goes by id. */
export async function answer(page, part, given) {
  const region = page.locator(`#part-${part.id}`);
  if (part.kind === "writing") return region.locator("textarea").fill(given);
  if (part.kind === "formula" || part.kind === "number") {
    await region.locator("input").fill(given);
    return page.keyboard.press("Enter");
  }
  if (part.kind === "code") await region.locator("[contenteditable]").fill(given);
  if (part.kind === "experiment") await setControls(region, given);
  if (part.kind === "choice") {
    const places = given.map((text) => part.options.findIndex((option) => option.text === text));
    for (const at of places) await region.locator("input").nth(at).press("Space");
  }
  await region.locator(".check").press("Enter");
}
