import { expect, test } from "vitest";
import { readLink, writeLink } from "../../lib/api/link.js";
import { alert, button, choose, enter, field, findings, iteration, retype, useSite } from "./page.js";

const open = useSite();
const NORMAL = "logp = -x^2/2";
const openWith = async (sampler, target = NORMAL) =>
  open(await writeLink({ experiment: { target, sampler }, view: { speed: 500 } }));
const linked = (page) => expect.poll(async () => (page.url().includes("#") ? await readLink(page.url()) : {}));
const editor = (page) => field(page, "Sampler code");
const textOf = async (box) => (await box.locator(".cm-line").allTextContents()).join("\n");

async function keepsRunning(page) {
  const before = (await iteration(page)) || 0;
  await expect.poll(() => iteration(page)).toBeGreaterThan(before + 20);
}

test("a sampler opens as code with its settings, sliders and each line's value", async () => {
  const page = await openWith({ kind: "hmc", step: 0.25, leapfrogs: 7 });
  await button(page, "Open as code").waitFor();
  expect(page.requests.filter((url) => /code-extensions|CodePanel/.test(url))).toEqual([]);
  await button(page, "Open as code").click();
  await expect.poll(() => textOf(editor(page))).toContain("slider epsilon = 0.25");
  await enter(page, "L", 3);
  await linked(page).toMatchObject({ experiment: { sampler: { kind: "custom" }, sliders: { L: 3 } } });
  await keepsRunning(page);
  await button(page, "Step").click();
  const value = (text) => expect.poll(() => page.locator(".cm-line", { hasText: text }).getAttribute("data-value"));
  await value("for i in").toBe("i = 3 · last of 3");
  await value("if log").toMatch(/^−[\d.]+ < −?[\d.e−]+: (true|false)$/);

  await page.getByRole("tab", { name: "Sweep" }).click();
  await page.locator(".study option", { hasText: "epsilon" }).first().waitFor({ state: "attached" });
  await choose(page, /^Sampler$/, "mala");
  await linked(page).toSatisfy(({ experiment }) => experiment.sampler.kind === "mala" && !experiment.sliders);
});

test("an error leaves the last good code running, and the draft is never lost", async () => {
  const page = await openWith({ kind: "custom", code: "x = randn()" });
  await editor(page).fill("i = 2\nx = x[i]");
  await alert(page).toMatch(/Line 2.*from 1 to 1, but this is 2/);
  expect(await page.locator(".code-error").textContent()).toBe("x[i]");
  await keepsRunning(page);

  await choose(page, /^Sampler$/, "mala");
  await button(page, "Open as code").click();
  await button(page, "Back to your earlier code").click();
  await alert(page).toMatch(/Line 2/);
  await expect.poll(() => page.evaluate(() => history.state?.draft?.code)).toBe("i = 2\nx = x[i]");
  await page.reload();
  await alert(page).toMatch(/Line 2/);
  await expect.poll(() => textOf(editor(page))).toBe("i = 2\nx = x[i]");

  await editor(page).fill("x = x + 1\nif x > 1500 { x = [x, x] }");
  await page.getByText("The run has stopped here.").waitFor();
  await editor(page).fill("x = 1.5 * randn()");
  await findings(page).toMatch(/does not keep the target/);
});

test("typing indents and completes", async () => {
  const page = await openWith({ kind: "custom", code: "x = x" });
  await editor(page).fill("");
  await page.keyboard.type("if true {\nx = normal_r");
  await page.getByRole("option", { name: /^normal_rng/ }).waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.type("0, 1)\n}");
  await linked(page).toMatchObject({ experiment: { sampler: { code: "if true {\n  x = normal_rng(0, 1)\n}" } } });
});

test("Gibbs code and its target can be changed in either order", async () => {
  const page = await openWith({ kind: "gibbs", code: "x = randn()" });
  await editor(page).waitFor();
  await field(page, "Target").fill("param a\nlogp = -a^2/2");
  await page
    .getByText(/does not fit this target/)
    .first()
    .waitFor();
  await editor(page).fill("a = randn()");
  await linked(page).toMatchObject({
    experiment: { target: expect.stringContaining("param a"), sampler: { code: "a = randn()" } },
  });
  await editor(page).fill("b = b/2 + randn()");
  await alert(page).toMatch(/`?b`? has no value/);
  await field(page, "Target").fill("param b\nlogp = -b^2/2");
  await linked(page).toMatchObject({ experiment: { sampler: { code: "b = b/2 + randn()" } } });
  await expect.poll(() => page.getByRole("alert").count()).toBe(0);
});

test("training takes the student's own step and loss, and a wrong sign is named", async () => {
  const training = { dataset: "moons", recipe: "textbook" };
  const page = await open(`train.html${await writeLink({ training, view: { speed: 2000 } })}`);
  await button(page, "Write your own step").click();
  await button(page, "Write your own loss").click();
  await field(page, "Your loss").fill("f_model - f_data");
  await alert(page).toMatch(/must be one number/);
  await keepsRunning(page);
  await retype(page, "Your loss", "mean(f_data) - mean(f_model)");
  await findings(page).toMatch(/sign of your loss/);
  await linked(page).toMatchObject({
    training: { code: expect.stringContaining("grad(x)"), loss: "mean(f_data) - mean(f_model)" },
  });
  await button(page, "Use the built-in loss").click();
  await keepsRunning(page);
});
