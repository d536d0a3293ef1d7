// What a screen reader, a weak eye or a dislike of motion needs. Only Chromium can be told to change its theme.

import { init, Run } from "mixwell";
import { expect, test } from "vitest";
import { writeLink } from "../../lib/api/link.js";
import { violations } from "./axe.js";
import { button, description, enter, iteration, overhang, picture, position, useSite } from "./page.js";
import { TOUCH } from "./site.js";
import { TOURS } from "./tour.js";

const open = useSite("chromium");
const WCAG_21_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];

/** The plots whose description has no figure in it, or a figure that went wrong. */
const undescribed = (page) =>
  page
    .locator(".plot canvas")
    .evaluateAll((all) =>
      all
        .map(
          (canvas) =>
            `${canvas.ariaLabel}: ${document.getElementById(canvas.getAttribute("aria-describedby")).textContent}`,
        )
        .filter((words) => !/: .*(\d|not known yet)/.test(words) || /NaN|undefined|Infinity/.test(words)),
    );

/** A tour is slow, so each layout takes one theme. WCAG 2.2 adds the size of targets. */
const DEVICES = {
  "a laptop, in the light theme": [{ colorScheme: "light" }, []],
  "a phone, in the dark theme": [{ ...TOUCH, colorScheme: "dark" }, ["wcag22aa"]],
};

test.each(Object.keys(TOURS).flatMap((name) => Object.keys(DEVICES).map((device) => [name, device])))(
  "the %s page meets WCAG 2.1 AA, fits, and describes every plot on %s",
  async (name, device) => {
    const [options, furtherTags] = DEVICES[device];
    const page = await open("#v0", options);
    await TOURS[name](page, async (stop, part) => {
      const rules = { type: "tag", values: [...WCAG_21_AA, ...furtherTags] };
      expect.soft(await violations(page, rules, part), stop).toEqual([]);
      expect.soft(await overhang(page), stop).toBe(0);
      await expect.poll(() => undescribed(page), { message: stop }).toEqual([]);
    });
  },
  240_000,
);

test("with less motion asked for, a run waits for Play, and its description follows it in silence", async () => {
  const experiment = { target: "logp = -(x - 3)^2/2", sampler: { kind: "mala" }, chains: 1 };
  const page = await open(await writeLink({ experiment, view: { speed: 2 } }), { reducedMotion: "reduce" });
  await description(page, "Histogram").toMatch(
    /The exact curve peaks at 3\.0\. .*The exact ones are 1\.4, 3\.0, 4\.6\./,
  );
  const still = await picture(page, "Histogram");
  await enter(page, "speed", 300);
  await page.waitForTimeout(300);
  expect([await position(page), await picture(page, "Histogram")]).toEqual(["Iteration 0", still]);

  await button(page, "Play").click();
  await expect.poll(() => iteration(page)).toBeGreaterThan(50);
  await button(page, "Pause").click();
  await init();
  const describedInNode = async () => {
    const [run, draws] = [new Run(experiment), await iteration(page)];
    run.step(1000 + draws);
    const place = run.positions("x")[0].toFixed(1).replace("-", "−");
    return `1 chain, now at (${place}). The histogram of x has ${draws} values`;
  };
  await expect.poll(async () => page.getByText(await describedInNode()).count()).toBe(1);
  expect(await page.locator(":is([aria-live], [role=status], [role=alert]) .unseen").count()).toBe(0);

  await page.getByRole("link", { name: "Train" }).click();
  await description(page, "Landscape").toContain("at iteration 0");
  expect(await button(page, "Play").count()).toBe(1);
});

test("with less motion asked for, a figure is still until Check needs its draws", async () => {
  const page = await open("exercises.html#langevin-gibbs-rejection", { reducedMotion: "reduce" });
  const part = page.locator("#part-envelope-width");
  const figure = part.locator("figure");
  await figure.scrollIntoViewIfNeeded();
  await button(figure, "Play").waitFor();
  await enter(figure, "s", 1.1);
  await figure.getByText("M = 1.1", { exact: true }).waitFor();
  expect(await iteration(figure)).toBeLessThan(2);
  await part.locator(".check").click();
  await figure.getByText("1 pinned").waitFor();
  expect(await iteration(figure)).toBeGreaterThanOrEqual(200);
});

test("a browser without WebAssembly SIMD is told so, on every page", async () => {
  const page = await open("#v0");
  // 0x7b is the type of a SIMD vector.
  await page.addInitScript(() => {
    const { validate } = WebAssembly;
    if (location.search) delete window.WebAssembly;
    else WebAssembly.validate = (bytes) => validate(bytes) && !bytes.includes(0x7b);
  });
  for (const path of ["train.html", "exercises.html", "./", "./?none"]) {
    await page.goto(new URL(path, page.url()).href);
    expect(await page.getByRole("alert").textContent()).toMatch(/^Mixwell needs WebAssembly with SIMD/);
    expect(page.workers()).toEqual([]);
  }
});
