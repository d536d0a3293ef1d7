// The Sample page's address: sharing it, and going back through it.

import { fromLink, init, Run, toLink } from "mixwell";
import { expect, test } from "vitest";
import { PRESETS } from "../../www/sample/presets.ts";
import { button, choose, enter, exported, field, inAddress, iteration, position, useSite } from "./page.js";

const open = useSite();

/** The first draws of each chain's x, from the exported CSV. */
async function firstDraws(page, count) {
  const rows = String(await exported(page, /^Draws/))
    .trim()
    .split("\n")
    .slice(1);
  return rows
    .map((row) => row.split(",").map(Number))
    .filter(([, at]) => at <= count)
    .map(([, , x]) => x);
}

test("type a target, step, share and reopen: the same draws as in Node", async () => {
  const page = await open();
  await button(page, "Pause").click();
  await choose(page, "Sampler", "mala");
  await field(page, "Target").fill("");
  await field(page, "Target").pressSequentially("energy = x^4 - 2x^2 + cos(y) + y^2");
  await enter(page, "step", "0.3");
  await inAddress(page).toMatchObject({
    target: "energy = x^4 - 2x^2 + cos(y) + y^2",
    sampler: { kind: "mala", step: 0.3 },
  });
  for (let steps = 0; steps < 3; steps++) await button(page, "Step").click();
  await expect.poll(() => position(page)).toBe("Iteration 3");
  expect(await page.getByRole("list", { name: "This step" }).textContent()).toMatch(
    /drift .*noise .*proposal .*ratio [\d.e−]+, u = 0\.\d+, (accepted|rejected)/,
  );

  await button(page, "Share").click();
  await page.getByText("Link copied.").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toBe(page.url());
  const sent = await firstDraws(page, 3);

  const reopened = await open(link);
  await expect.poll(() => iteration(reopened)).toBeGreaterThan(3);
  expect(await firstDraws(reopened, 3)).toEqual(sent);

  await init();
  const run = new Run(await fromLink(link));
  run.step(1003);
  expect(sent).toEqual(run.draws("x").flatMap((chain) => [...chain]));
});

test("Back and Forward move through the experiments", async () => {
  const normal = { target: "logp = -x^2/2", sampler: { kind: "mala" } };
  const page = await open(await toLink(normal));
  const text = () => expect.poll(() => field(page, "Target").innerText());
  for (const preset of ["Donut", "Double well"]) {
    await choose(page, "Preset", preset);
    await inAddress(page).toMatchObject({ target: PRESETS[preset] });
  }
  await page.goBack();
  await text().toBe(PRESETS.Donut);
  await page.goBack();
  await text().toBe(normal.target);
  await page.goForward();
  await text().toBe(PRESETS.Donut);
  await page.goForward();
  await text().toBe(PRESETS["Double well"]);
});
