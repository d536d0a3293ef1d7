// The pages with no pointer. Nothing here is focused by script: Tab must get there.

import { fromLink } from "mixwell";
import { expect, test } from "vitest";
import { pack, readLink, writeLink } from "../../lib/api/link.js";
import { button, description, field, inAddress, tab, useSite } from "./page.js";

const open = useSite();
const crosshair = (page) => page.getByRole("application", { name: "Crosshair" });
const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);
const MOST_STOPS = 40;

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Every stop on the way must show that it has the focus. */
async function tabTo(locator, key = "Tab") {
  const wanted = await locator.elementHandle();
  for (let stops = 0; stops < MOST_STOPS; stops++) {
    await locator.page().keyboard.press(key);
    const { isThere, isShown, markup } = await wanted.evaluate((element) => {
      const focused = document.activeElement;
      const editor = focused.closest(".editor");
      const ring = editor ? getComputedStyle(editor).boxShadow : getComputedStyle(focused).outlineStyle;
      return { isThere: focused === element, isShown: ring !== "none", markup: focused.outerHTML.slice(0, 80) };
    });
    expect(isShown, markup).toBe(true);
    if (isThere) return;
  }
  throw new Error(`${key} does not reach ${locator}.`);
}

test("a chain is started, and the plot panned and zoomed, by key", async () => {
  const experiment = { target: "logp = -(x - 10)^2/2 - (y + 5)^2/2", sampler: { kind: "mala" }, chains: 2 };
  const page = await open(await writeLink({ experiment, view: { speed: 0.2 } }));
  await description(page, "Landscape").toContain("2 chains");
  await tabTo(crosshair(page));
  await page.getByText("Enter starts a chain").waitFor();
  await press(page, ...Array(6).fill("ArrowRight"), ...Array(4).fill("ArrowUp"));
  const shown = (await page.locator(".crosshair").textContent()).replace("−", "-").split(", ").map(Number);
  await press(page, "Enter");
  await inAddress(page).toMatchObject({ chains: 3 });
  const [x, y] = (await fromLink(page.url())).start[2];
  expect([x > 10.4, y > -4.8]).toEqual([true, true]);
  expect([x, y]).toEqual(shown.map((value) => expect.closeTo(value, 1)));

  const window = async () => (await readLink(page.url())).view.window;
  await press(page, "+");
  await expect.poll(window).toBeDefined();
  const [[from, to]] = await window();
  await press(page, "Shift+ArrowRight");
  await expect.poll(async () => (await window())[0][0]).toBeGreaterThan(from);
  await press(page, "-");
  await expect.poll(async () => (await window())[0].reduce((low, high) => high - low)).toBeCloseTo(1.25 * (to - from));
  await press(page, "0");
  await expect.poll(window).toBeUndefined();

  await tabTo(tab(page, "Chains"), "Shift+Tab");
  await press(page, "ArrowRight");
  await page.getByRole("table", { name: "Variables" }).waitFor();
  expect(await hasFocus(tab(page, "Diagnostics"))).toBe(true);
  await press(page, "Home");
  await crosshair(page).waitFor();
});

test("menus and dialogs give the focus back, and Tab leaves the code editor", async () => {
  const experiment = { target: "logp = -x^2/2", sampler: { kind: "custom", code: "x = randn()" } };
  const page = await open(await writeLink({ experiment, view: { speed: 0.2 } }));
  await field(page, "Sampler code").waitFor();
  for (const [name, inside] of [
    ["Gallery", page.getByRole("button", { name: /^ULA’s bias/ })],
    ["Export", page.getByRole("button", { name: /^Experiment/ })],
    ["Help", undefined],
    ["Open data, draws or an experiment…", button(page, "Cancel")],
  ]) {
    await tabTo(button(page, name));
    await press(page, "Enter");
    const opened = page.locator("dialog[open], :popover-open");
    await opened.waitFor();
    if (inside) await tabTo(inside);
    await press(page, name.startsWith("Open") ? "Enter" : "Escape");
    await opened.waitFor({ state: "detached" });
    await expect.poll(() => hasFocus(button(page, name)), { message: name }).toBe(true);
  }
  await tabTo(field(page, "Sampler code"));
  await press(page, "End", "/", "2");
  await inAddress(page).toMatchObject({ sampler: { code: "x = randn()/2" } });
  await tabTo(button(page, "Check"));
});

test("a stroke is painted by key", async () => {
  const page = await open(`train.html${await writeLink({ training: { strokes: [] }, view: { speed: 1 } })}`);
  await tabTo(crosshair(page));
  await press(page, "ArrowUp", "Enter", ...Array(8).fill("ArrowRight"), "Enter", ...Array(4).fill("ArrowDown"), "Tab");
  const painted = async (axis) =>
    (await readLink(page.url())).training.strokes.flatMap(({ points }) => points.filter((_, at) => at % 2 === axis));
  await expect.poll(async () => Math.max(...(await painted(0)))).toBeGreaterThan(0.5);
  expect((await painted(0))[0]).toBe(0);
  expect([...new Set(await painted(1))].map(Math.sign)).toEqual([1]);
});

const SHEET = `# Keys

\`\`\`{sheet} keys
format: 1
\`\`\`

## 1 First

\`\`\`{number} half
ask: What is a half?
answer: 1/2
\`\`\`

## 2 Second

\`\`\`{figure} shares
caption: Two shares.
show: plot
bars: P = [0.5, 0.5]
row: shares
  P
\`\`\`
`;

test("a sheet's contents move the focus, its bars move, and a part is answered", async () => {
  const page = await open(`exercises.html${await pack({ sheet: SHEET })}`);
  await tabTo(page.getByRole("link", { name: "2 Second" }));
  await press(page, "Enter", "Tab");
  expect(await hasFocus(page.getByRole("slider", { name: "P1" }))).toBe(true);
  await press(page, "PageUp", "ArrowUp");
  await expect.poll(() => page.locator(".values td").allTextContents()).toEqual(["0.61", "0.39"]);
  await tabTo(field(page, "Answer to 1a"), "Shift+Tab");
  await page.keyboard.type("0.5");
  await press(page, "Enter");
  await page.getByText("1 of 1 points").first().waitFor();
});
