// The pages at 390 pixels, under a finger. Only Chromium can be given touches.

import { expect, test } from "vitest";
import { readLink, writeLink } from "../../lib/api/link.js";
import { violations } from "./axe.js";
import { button, field, inAddress, overhang, useSite } from "./page.js";
import { PHONE, TOUCH } from "./site.js";

const open = useSite("chromium");
const scrolled = (page) => page.evaluate(() => scrollY);

async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Each finger is [x, y, dx, dy]. They rest before they lift, so that the page does not coast. */
async function swipe(page, ...fingers) {
  const device = await page.context().newCDPSession(page);
  const touch = (type, share) =>
    device.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: fingers.map(([x, y, dx, dy], id) => ({ id, x: x + share * dx, y: y + share * dy })),
    });
  await touch("touchStart", 0);
  for (let step = 1; step <= 8; step++) await touch("touchMove", step / 8);
  await page.waitForTimeout(150);
  await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("the plot comes first: a finger scrolls past it or pans it, two zoom, and a tap starts a chain", async () => {
  const experiment = { target: "logp = -x^2/2 - y^2/2", sampler: { kind: "mala" }, chains: 2 };
  const page = await open(await writeLink({ experiment, view: { speed: 0.2 } }), TOUCH);
  const plot = page.getByRole("img", { name: "Landscape" });
  const { y: top, height } = await plot.boundingBox();
  expect(top + height).toBeLessThan(PHONE.height);
  expect((await field(page, "Target").boundingBox()).y).toBeGreaterThan(top + height);
  await button(page, "Pause").tap();

  await swipe(page, [...(await middleOf(plot)), 4, -90]);
  await expect.poll(() => scrolled(page)).toBeGreaterThan(50);
  expect(await button(page, "Fit").isDisabled()).toBe(true);

  const across = async () => (await readLink(page.url())).view.window?.[0] ?? [];
  const [x, y] = await middleOf(plot);
  await swipe(page, [x, y, -80, 0]);
  await expect.poll(async () => (await across()).reduce((from, to) => from + to, 0)).toBeGreaterThan(2);
  const [from, to] = await across();
  await swipe(page, [x - 30, y, -30, 0], [x + 30, y, 30, 0]);
  await expect.poll(async () => (await across()).reduce((low, high) => high - low) / (to - from)).toBeCloseTo(0.5, 1);

  await page.touchscreen.tap(x, y);
  await inAddress(page).toMatchObject({ chains: 3 });
});

test("a finger paints in any direction, and a pinch paints nothing", async () => {
  const page = await open(`train.html${await writeLink({ training: { strokes: [] }, view: { speed: 1 } })}`, TOUCH);
  const [x, y] = await middleOf(page.getByRole("img", { name: "Landscape" }));
  await swipe(page, [x - 30, y, -30, 0], [x + 30, y, 30, 0]);
  await swipe(page, [x, y + 60, 0, -120]);
  const points = async () => (await readLink(page.url())).training.strokes.flatMap(({ points }) => points);
  await expect.poll(async () => (await points()).length).toBeGreaterThan(6);
  expect(new Set((await points()).filter((_, at) => at % 2 === 0)).size).toBe(1);
  expect(await scrolled(page)).toBe(0);
});

test("the sheets fit, a bar is dragged by its top, and the rates to tune are in sight", async () => {
  const page = await open("exercises.html#likelihood-and-energy", TOUCH);
  const bar = page.locator("#figure-kl-bars [role=slider]").first();
  await bar.scrollIntoViewIfNeeded();
  const [before, [x, y]] = [await scrolled(page), await middleOf(bar)];
  await swipe(page, [x, y - 50, 0, -80]);
  await expect.poll(() => scrolled(page)).toBeGreaterThan(before + 40);
  expect(await bar.getAttribute("aria-valuenow")).toBe("0.4");
  await swipe(page, [...(await middleOf(bar.locator(".grip"))), 0, -100]);
  await expect.poll(() => bar.getAttribute("aria-valuenow")).toBe("1");
  expect(await violations(page, ["label"], ".options")).toEqual([]);
  expect(await overhang(page)).toBe(0);

  for (const [sheet, id] of [
    ["langevin-gibbs-rejection", "envelope"],
    ["tuning-hmc", "dense-metropolis"],
  ]) {
    await page.goto(new URL(`#${sheet}`, page.url()).href);
    await page.locator(`#figure-${id}`).scrollIntoViewIfNeeded();
    await page.locator(`#figure-${id} canvas`).first().waitFor();
    expect(await overhang(page)).toBe(0);
  }
  const { x: left, width } = await page
    .locator("#figure-dense-metropolis th", { hasText: "accepted" })
    .first()
    .boundingBox();
  expect(left + width).toBeLessThan(PHONE.width);
});
