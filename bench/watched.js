// A page that tells the benchmark what its worker answers.

import { writeLink } from "../lib/api/link.js";

export const field = (page, name) => page.getByRole("textbox", { name, exact: true });

/** A blank page. Once it has a site, its workers' replies are echoed as `reply` events, and long tasks are recorded. */
export async function watched(site) {
  const page = await site.open("about:blank");
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      constructor(...parameters) {
        super(...parameters);
        this.addEventListener("message", ({ data }) => dispatchEvent(new CustomEvent("reply", { detail: data.value })));
      }
    };
    window.longTasks = [];
    new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration))).observe({
      type: "longtask",
    });
  });
  return page;
}

export async function openWatched(site, contents) {
  const page = await watched(site);
  await page.goto(site.url + (contents.training ? "train.html" : "") + (await writeLink(contents)));
  await field(page, "speed").waitFor();
  await page.waitForTimeout(1500);
  return page;
}
