import { fromLink, toLink } from "mixwell";
import { expect, test } from "vitest";
import { PRESETS } from "../../www/sample/presets.ts";
import {
  alert,
  button,
  choose,
  enter,
  exported,
  field,
  findings,
  inAddress,
  iteration,
  picture,
  position,
  useSite,
} from "./page.js";

const open = useSite();
const normal = { target: "logp = -x^2/2", sampler: { kind: "mala", step: 0.5 } };

test("the first visit is already moving, and asks nothing of another host or folder", async () => {
  const page = await open();
  await expect.poll(() => iteration(page)).toBeGreaterThan(1);
  await inAddress(page).toMatchObject({ target: PRESETS.Banana });
  const base = page.url().split("#")[0];
  expect(page.requests.filter((url) => !url.startsWith(base))).toEqual([]);
  expect(await page.locator(".katex").count()).toBeGreaterThan(3);
});

test("an error is underlined and explained, the last good target keeps running, and a reload loses neither", async () => {
  const page = await open(await toLink(normal));
  await field(page, "Target").fill("logp = -sqr(x) # <img src=x>");
  await alert(page).toMatch(/Line 1, column 9.*Did you mean sqrt\?/);
  expect(await page.locator(".code-error").textContent()).toBe("sqr");
  const before = await iteration(page);
  await expect.poll(() => iteration(page)).toBeGreaterThan(before);
  await enter(page, "chains", 2);
  await inAddress(page).toMatchObject({ ...normal, chains: 2 });
  await page.reload();
  await alert(page).toContain("sqrt");
  expect(await field(page, "Target").textContent()).toBe("logp = -sqr(x) # <img src=x>");
});

test("a bad link gets a message and no experiment, and its address is left alone", async () => {
  const good = await toLink(normal);
  for (const [link, words] of [
    [good.slice(0, -9), "damaged or cut"],
    ["#v9.abc", "newer Mixwell"],
    [await toLink({ ...normal, sampler: { kind: "<b>walk" } }), "no sampler called <b>walk"],
  ]) {
    const page = await open(good);
    await button(page, "Pause").waitFor();
    await page.evaluate((hash) => location.assign(hash), link);
    await alert(page).toContain(words);
    expect(await page.locator("canvas").count()).toBe(0);
    await page.reload();
    await alert(page).toContain(words);
    expect(new URL(page.url()).hash).toBe(link);
  }
});

test("a value typed beyond a slider's end is used, and a bad one changes nothing", async () => {
  const page = await open(
    await toLink({ target: "slider s = 0.5 in [0.1, 1]\nlogp = -(x/s)^2/2", sampler: { kind: "hmc" } }),
  );
  await enter(page, "s", "2.5");
  await enter(page, "step", "2,5");
  await inAddress(page).toMatchObject({ sliders: { s: 2.5 }, sampler: { step: 2.5 } });
  await expect
    .poll(() => page.getByRole("row", { name: /log Z/ }).textContent())
    .toContain(Math.log(2.5 * Math.sqrt(2 * Math.PI)).toFixed(4));
  await enter(page, "step", "-1");
  await alert(page).toContain("finite, positive");
  await field(page, "Target").fill("slider s = 0.7 in [0.1, 1]\nlogp = -(x/s)^2/2");
  await expect.poll(() => field(page, "s").inputValue()).toBe("0.7");
  await inAddress(page).toMatchObject({ sampler: { step: 2.5 } });
});

test("failures are shown in words", async () => {
  const page = await open(await toLink({ ...normal, sampler: { kind: "ula", step: 1 } }));
  await enter(page, "speed", 100_000);
  await findings(page).toMatch(/^Biased/);
  await enter(page, "step", 2.5);
  await findings(page).toMatch(/^Diverged/);
  await choose(page, "Sampler", "rwm");
  await enter(page, "step", 1e9);
  await findings(page).toMatch(/^Stuck/);
  await field(page, "Target").fill("logp = log(x)");
  await findings(page).toMatch(/^Improper/);
  await field(page, "Target").fill("logp = 0/0");
  await alert(page).toContain("nowhere finite");
});

test("a click starts a chain there, and panning, zooming and the options redraw without restarting", async () => {
  const page = await open(await toLink({ ...normal, target: "logp = -(x - 10)^2/2 - (y + 5)^2/2", chains: 2 }));
  await button(page, "Pause").click();
  const plot = page.getByRole("img", { name: "Landscape" });
  const { x, y, width, height } = await plot.boundingBox();
  await page.mouse.click(x + 0.7 * width, y + 0.3 * height);
  await inAddress(page).toMatchObject({ chains: 3 });
  const [clickedX, clickedY] = (await fromLink(page.url())).start[2];
  expect(clickedX > 11 && clickedX < 14 && clickedY > -4 && clickedY < -2).toBe(true);

  await button(page, "Step").click();
  await page.locator(".step-words :is(.accepted, .rejected)").waitFor();
  const home = await picture(page, "Landscape");
  const drag = async () => {
    await page.mouse.move(x + 200, y + 200);
    await page.mouse.down();
    await page.mouse.move(x + 300, y + 250, { steps: 4 });
    await page.mouse.up();
  };
  for (const move of [drag, () => page.mouse.wheel(0, 300), () => button(page, "Zoom in").click()]) {
    await move();
    await expect.poll(() => picture(page, "Landscape")).not.toBe(home);
    await button(page, "Fit").click();
    await expect.poll(() => picture(page, "Landscape")).toBe(home);
    await page.mouse.move(x + 200, y + 200);
  }
  await page.getByLabel("gradient field").check();
  await expect.poll(() => picture(page, "Landscape")).not.toBe(home);
  expect(await position(page)).toBe("Warm-up 1 of 1,000");
});

test("every plot exports as a PNG", async () => {
  const page = await open(await toLink(normal));
  await page.getByLabel("log axis").check();
  for (const name of ["Histogram", "Trace of x", "Autocorrelation"]) {
    const png = await exported(page, `${name} PNG`);
    const { width } = await page.getByRole("img", { name }).boundingBox();
    expect([String(png.subarray(1, 4)), png.readUInt32BE(16)]).toEqual(["PNG", 3 * Math.round(width)]);
  }
});

test("a change gets through even when one iteration is very long", async () => {
  const target = "param z[1000]\nz ~ student_t(3, 0, 1)";
  const page = await open(await toLink({ target, sampler: { kind: "hmc", leapfrogs: 10_000 }, chains: 250 }));
  await enter(page, "chains", 1);
  await enter(page, "leapfrog steps", 2);
  await expect.poll(() => iteration(page), { timeout: 40_000 }).toBeGreaterThan(0);
});

test("where the page scrolls, as on a projector, the wheel scrolls it and zooms only with Ctrl", async () => {
  const page = await open(await toLink(normal), { viewport: { width: 1024, height: 768 } });
  await button(page, "Pause").click();
  await page.getByRole("region", { name: "Figures" }).waitFor();
  await page.getByRole("application").hover();
  await page.mouse.wheel(0, 100);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(50);
  expect(await button(page, "Fit").isDisabled()).toBe(true);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, 100);
  await expect.poll(() => button(page, "Fit").isEnabled()).toBe(true);
});

test("Pause stops a long warm-up, and Play goes on with it", async () => {
  const page = await open(await toLink({ target: "logp = -x^2/2", sampler: { kind: "rwm" }, warmup: 1e9 }));
  await expect.poll(() => position(page)).toMatch(/^Warm-up [1-9]/);
  await button(page, "Pause").click();
  const stays = async () => {
    const before = await position(page);
    await button(page, "Zoom in").click();
    await page.waitForTimeout(400);
    return before === (await position(page));
  };
  await expect.poll(stays).toBe(true);
  const paused = await position(page);
  await button(page, "Play").click();
  await expect.poll(() => position(page)).not.toBe(paused);
});
