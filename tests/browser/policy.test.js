// The content security policy is in force on a host that sends no headers.

import { expect, test } from "vitest";
import { writeLink } from "../../lib/api/link.js";
import { host, stored, useDevices } from "./host.js";
import { button, exported } from "./page.js";

const newDevice = useDevices();

/** Runs in a page or a worker. The debugger that calls it may use eval, so it first waits for a task of its own. */
async function tryEvalAndFetch(elsewhere) {
  await new Promise((resolve) => setTimeout(resolve));
  const attempts = [async () => new Function("return 1")(), () => fetch(elsewhere, { mode: "no-cors" })];
  return Promise.all(attempts.map((attempt) => attempt().catch(({ name }) => name)));
}

function tryMarkup(elsewhere) {
  window.refused = new Set();
  addEventListener("securitypolicyviolation", ({ effectiveDirective }) => refused.add(effectiveDirective));
  const markup = `<base href="${elsewhere}"><script>window.ran = true</script><script src="${elsewhere}"></script>
    <img src="${elsewhere}" onerror="window.ran = true"><link rel="stylesheet" href="${elsewhere}">
    <iframe src="${elsewhere}"></iframe><form id="posting" action="${elsewhere}"></form>`;
  document.body.append(document.createRange().createContextualFragment(markup));
  document.getElementById("posting").submit();
}

test("no page or worker can run text as script, or reach another origin", async () => {
  const [site, other] = [await host({ "/": "dist" }), await host({})];
  const open = await newDevice();
  const page = await open(`${site.origin}/exercises.html`);
  await stored(page);

  const experiment = { target: "logp = -x^2/2 - y^2/2", sampler: { kind: "mala" } };
  await page.goto(`${site.origin}/${await writeLink({ experiment, view: { speed: 1 } })}`);
  await button(page, "Help").click();
  await page.getByRole("dialog").locator("form button").click();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  expect(String(await exported(page, "Landscape PNG"))).toMatch(/^.PNG/);
  expect(open.problems).toEqual([]);
  expect(await page.workers()[0].evaluate(tryEvalAndFetch, other.origin)).toEqual(["EvalError", "TypeError"]);

  // With no service worker, the meta tag is all that there is.
  const fresh = await newDevice();
  for (const name of ["index", "train", "exercises"]) {
    const page = await fresh(`${site.origin}/${name}.html`);
    expect(await page.evaluate(tryEvalAndFetch, other.origin)).toEqual(["EvalError", "TypeError"]);
    await page.evaluate(tryMarkup, other.origin);
    await expect
      .poll(() => page.evaluate(() => [...refused].sort().join(" ")))
      .toMatch(/^base-uri .*form-action frame-src img-src .*script-src-attr script-src-elem style-src-elem$/);
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
    await page.close();
  }
  expect(other.requests).toEqual([]);
  for (const { problems } of [open, fresh]) problems.length = 0;
});
