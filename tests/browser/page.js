// What the browser tests do to a page and read from it.

import { readFile } from "node:fs/promises";
import { fromLink } from "mixwell";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launch } from "./site.js";

export const position = (page) => page.getByTestId("position").textContent();
export const iteration = async (page) =>
  Number((await position(page)).match(/^Iteration ([\d,]+)/)?.[1].replaceAll(",", ""));
export const findings = (page) => expect.poll(() => page.getByRole("region", { name: "Findings" }).textContent());
export const inAddress = (page) => expect.poll(() => fromLink(page.url()).catch(() => ({})));
export const alert = (page) => expect.poll(() => page.getByRole("alert").textContent());
export const picture = (page, name) =>
  page.getByRole("img", { name, exact: true }).evaluate((canvas) => canvas.toDataURL());
export const description = (page, name) =>
  expect.poll(() =>
    page
      .getByRole("img", { name, exact: true })
      .evaluate((canvas) => document.getElementById(canvas.getAttribute("aria-describedby")).textContent),
  );
export const choose = (page, name, value) => page.getByRole("combobox", { name }).selectOption(value);

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const tab = (page, name) => page.getByRole("tab", { name, exact: true });
export const field = (page, name) => page.getByRole("textbox", { name, exact: true });

export async function enter(page, name, value) {
  await field(page, name).fill(String(value));
  await field(page, name).press("Enter");
}

/** In Firefox, `fill` can leave a blank line at the top of an editor. */
export async function retype(page, name, text) {
  await field(page, name).press("ControlOrMeta+a");
  await page.keyboard.type(text);
}

export async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

/** The bytes of the file that a click on `control` saves. */
export async function downloaded(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFile(await download.path());
}

/** The file that an entry of the Export menu saves. */
export async function exported(page, entry) {
  await button(page, "Export").click();
  return downloaded(page, page.getByRole("button", { name: entry }));
}

/** How far the page scrolls sideways. */
export const overhang = async (page) =>
  Math.max(0, (await page.evaluate(() => document.documentElement.scrollWidth)) - page.viewportSize().width);

export const browserOf = (page) => page.context().browser().browserType().name();

let opener;

/** Gives each test of a file the site, and fails it if one of its pages threw. Files that it imports share it. */
export function useSite(browser) {
  if (opener) return opener;
  let site;
  const pages = [];
  beforeAll(async () => {
    site = await launch(browser, { isLean: true });
  });
  afterEach(async () => {
    const closing = pages.splice(0);
    for (const page of closing) await page.context().close();
    expect(closing.flatMap((page) => page.errors)).toEqual([]);
  });
  afterAll(() => site.close());
  opener = async (path, options) => {
    pages.push(await site.open(path, options));
    return pages.at(-1);
  };
  return opener;
}
