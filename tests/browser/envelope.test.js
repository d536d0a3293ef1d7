import { toLink } from "mixwell";
import { expect, test } from "vitest";
import { readLink, writeLink } from "../../lib/api/link.js";
import { button, description, field, findings, iteration, picture, useSite } from "./page.js";

const open = useSite();
const normal = (sampler) => ({ target: "logp = -x^2/2", sampler });

test("rejection shows its envelope, both rates, and curves that follow a drag", async () => {
  const experiment = normal({ kind: "rejection", proposal: "laplace(0, 1)" });
  const page = await open(await writeLink({ experiment, view: { speed: 100_000 } }));
  await page.getByText("M = 1.3155", { exact: true }).waitFor();
  await expect.poll(() => iteration(page)).toBeGreaterThan(20_000);
  await button(page, "Pause").click();
  // Over 100,000 proposals, each rate has a standard error under 0.15 points.
  const rate = async (name) => Number.parseFloat(await page.getByLabel(name).textContent());
  expect(Math.abs((await rate("Rejection’s rate")) - 76.02)).toBeLessThan(0.6);
  expect(Math.abs((await rate("Hastings’ rate")) - 83.72)).toBeLessThan(0.6);

  const before = await picture(page, "Chance of acceptance");
  await page.locator(".envelope .track").click({ position: { x: 90, y: 60 } });
  expect(await field(page, "state x").inputValue()).toMatch(/^[-−]2/);
  await expect.poll(() => picture(page, "Chance of acceptance")).not.toBe(before);
  await description(page, "Chance of acceptance").toMatch(/from the state [-−]2/);
  await expect.poll(async () => (await readLink(page.url())).view.state).toBeLessThan(-2);
});

test("with no envelope, the page says why and draws nothing", async () => {
  const page = await open(await toLink(normal({ kind: "rejection", proposal: "normal(0, 0.5)" })));
  await findings(page).toMatch(/no M makes Mq cover p/);
  await page.getByText("there is none").waitFor();
  await field(page, "proposal").fill("normal(0, 2)");
  await page.getByText("M = 2", { exact: true }).waitFor();
  await expect.poll(() => iteration(page)).toBeGreaterThan(0);
});
