import { expect, test } from "vitest";
import { writeLink } from "../../lib/api/link.js";
import { button, exported, iteration, useSite } from "./page.js";

const open = useSite();

/** How much the SVG, as a browser draws it, differs from the canvas: 1 if it is blank. */
async function difference(canvas, svg) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode();
  const [drawn, wanted] = [image, canvas].map((source) => {
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    context.drawImage(source, 0, 0, canvas.width, canvas.height);
    return context.getImageData(0, 0, canvas.width, canvas.height).data;
  });
  const unlike = (other) => wanted.filter((level, at) => Math.abs(level - other(at)) > 60).length;
  return unlike((at) => drawn[at]) / unlike(() => 255);
}

test("a plot exports as SVG that looks like its canvas, with text as text", async () => {
  const experiment = { target: "logp = -x^2/2 - (y - x^2)^2", sampler: { kind: "mala" } };
  const page = await open(await writeLink({ experiment, view: { speed: 1000, field: true } }), {
    deviceScaleFactor: 2,
  });
  await expect.poll(() => iteration(page)).toBeGreaterThan(200);
  await button(page, "Pause").click();
  expect(page.requests.filter((url) => /\/svg-/.test(url))).toEqual([]);
  const svg = String(await exported(page, "Landscape SVG"));
  expect(svg.match(/<image/g).length).toBe(1);
  expect(svg).toMatch(/<desc>Draws on the energy landscape, for x from/);
  expect(svg).toMatch(/<text[^>]*>energy<\/text>/);
  expect(svg.replace(/base64,[^"]*/, "")).not.toMatch(/NaN|undefined/);
  const canvas = page.getByRole("img", { name: "Landscape", exact: true });
  // A last frame may arrive after the pause.
  await expect
    .poll(async () => canvas.evaluate(difference, String(await exported(page, "Landscape SVG"))))
    .toBeLessThan(0.05);

  // No name in a formula can hold markup, but a label or a file's name can.
  const module = page.requests.find((url) => /\/svg-/.test(url));
  const texts = await page.evaluate(`import("${module}").then(({ toSvg }) => {
    const text = '<script>&"\\0';
    const svg = toSvg(text, { width: 9, height: 9 }, { paper: "#fff" }, ({ context }) => context.fillText(text, 0, 0));
    const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
    return [...parsed.querySelectorAll("title, text, script, parsererror")].map((node) => node.textContent);
  })`);
  expect(texts).toEqual(['<script>&" ', '<script>&" ']);
});
