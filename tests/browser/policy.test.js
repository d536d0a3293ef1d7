// The content security policy is in force on a host that sends no headers.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { POLICY } from "../../cli/policy.js";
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

test.each(["index", "train", "exercises"])("%s.html has the policy before anything that it governs", (name) => {
  expect(readFileSync(`dist/${name}.html`, "utf8").split(/<(?:script|link|style)/)[0]).toContain(POLICY);
});

test("neither a page nor its worker can run text as script, or reach another origin", async () => {
  const [site, other] = [await host({ "/": "dist" }), await host({})];
  const open = await newDevice();
  const home = await open(`${site.origin}/exercises.html`);
  await stored(home);

  const experiment = { target: "logp = -x^2/2 - y^2/2", sampler: { kind: "mala" } };
  const page = await open(`${site.origin}/${await writeLink({ experiment, view: { speed: 1 } })}`);
  await button(page, "Pause").click();
  await button(page, "Help").click();
  await page.getByRole("dialog").locator("form button").click();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  expect(String(await exported(page, "Landscape PNG"))).toMatch(/^.PNG/);
  expect(open.problems).toEqual([]);

  for (const place of [page.workers()[0], home])
    expect(await place.evaluate(tryEvalAndFetch, other.origin)).toEqual(["EvalError", "TypeError"]);
  await home.evaluate(tryMarkup, other.origin);
  await expect
    .poll(() => home.evaluate(() => [...refused].sort().join(" ")))
    .toMatch(/^base-uri .*form-action frame-src img-src .*script-src-attr script-src-elem style-src-elem$/);
  expect(await home.evaluate(() => window.ran)).toBeUndefined();
  expect(other.requests).toEqual([]);
  await home.context().close();
  open.problems.length = 0;
});
