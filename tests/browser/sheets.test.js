// Each sheet that comes with Mixwell, from its first part to its printed report.

import { expect, test } from "vitest";
import { answer, saved, scoreOn, shipped } from "./exercises.js";
import { button, field, useSite } from "./page.js";

const open = useSite();
const pagesIn = (pdf) => pdf.toString("latin1").match(/\/Type \/Page\b/g).length;

test.each([
  ["langevin-gibbs-rejection", "Letter"],
  ["tuning-hmc", "A4"],
  ["likelihood-and-energy", "A4"],
])(
  "%s is completed, survives a reload, and prints on %s",
  async (id, format) => {
    const sheet = shipped(id);
    const parts = [...sheet.parts.values()];
    const page = await open(`exercises.html#${id}`);
    for (const part of parts) {
      await answer(page, part, part.examples[0]?.answer ?? `My argument for ${part.number} uses $\\sigma^2$.`);
      // A met goal pins its figure, which must still be on the screen then.
      if (part.kind === "experiment")
        await page.locator(`#figure-${part.id}`).getByText("1 pinned").waitFor({ timeout: 200_000 });
    }
    const points = parts.reduce((sum, { points }) => sum + points, 0);
    const written = parts.filter(({ kind }) => kind === "writing").length;
    const full = `${points} of ${points} points, ${written} of ${written} written`;
    await scoreOn(page).toBe(full);

    await page.reload();
    // The first total to be shown is the whole one.
    expect(await page.getByTestId("score").getByText(/^\d/).first().textContent({ timeout: 120_000 })).toBe(full);
    await page.locator("header").getByRole("link", { name: "Report" }).click();
    await field(page.locator(".hand-in"), "Your name").fill("A. Student");
    const report = page.locator(".report");
    expect(await report.locator(".answered.right, .answered.written").count()).toBe(parts.length);
    const experiments = parts.filter(({ kind }) => kind === "experiment").length;
    expect(await report.locator("figcaption", { hasText: /Seed 1\. Replay it/ }).count()).toBe(experiments);
    expect(await report.textContent()).toContain("My argument for");
    expect(await button(page.locator(".hand-in"), "Print, or save as PDF").isEnabled()).toBe(true);
    expect(pagesIn(await page.pdf({ format }))).toBeGreaterThan(3);

    const html = await saved(page, "Save as HTML");
    expect(html.match(/(<script|<link|<button|url\("(?!data:)|src="(?!data:)).{40}/g)).toBeNull();
    const requests = page.requests.length;
    const copy = await page.context().newPage();
    await copy.setContent(html);
    expect(await copy.locator(".byline").textContent()).toContain("A. Student");
    await copy.evaluate(() => document.fonts.ready);
    expect(await copy.evaluate(() => [...document.fonts].some(({ status }) => status === "loaded"))).toBe(true);
    expect(await copy.evaluate(() => [...document.images].every(({ naturalWidth }) => naturalWidth > 0))).toBe(true);
    expect(page.requests.slice(requests)).toEqual([]);
  },
  600_000,
);
