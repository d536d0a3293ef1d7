// A plain static host that can change its files and be stopped, and a browser that keeps the site's offline copy.

import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { BROWSERS } from "./browsers.js";
import { LAPTOP } from "./site.js";

/** `folders` maps each path to a built site, and may be changed. `intercept` returns true if it has answered. */
export async function host(folders, intercept = () => false) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    // Otherwise the browser's own cache could stand in for the offline copy.
    response.setHeader("Cache-Control", "no-store");
    if (intercept(request, response)) return;
    const path = Object.keys(folders).findLast((path) => request.url.startsWith(path));
    if (!path) return response.writeHead(404).end();
    request.url = request.url.slice(path.length - 1);
    sirv(folders[path], { dev: true })(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(stop);
  return { origin: `http://127.0.0.1:${server.address().port}`, requests, stop };
}

/** Gives a test a new device, as a function that opens a tab. An error or a refusal by the policy goes in `problems`. */
export function useDevices() {
  let browser;
  beforeAll(async () => {
    browser = await BROWSERS.chromium.start();
  });
  afterAll(() => browser.close());
  return async () => {
    const context = await browser.newContext({ viewport: LAPTOP });
    const problems = [];
    context.setDefaultTimeout(30_000);
    context.on("weberror", (error) => problems.push(error.error().message));
    context.on("console", (message) => /Security Policy/.test(message.text()) && problems.push(message.text()));
    onTestFinished(async () => {
      await context.close();
      expect(problems).toEqual([]);
    });
    const open = async (url) => {
      const page = await context.newPage();
      await page.goto(url);
      return page;
    };
    return Object.assign(open, { problems });
  };
}

/** Waits until the page's own site is stored. */
export async function stored(page) {
  const isServed = () => {
    const { controller } = navigator.serviceWorker;
    return controller?.state === "activated" && controller.scriptURL === new URL("service-worker.js", location).href;
  };
  await expect.poll(() => page.evaluate(isServed), { timeout: 45_000 }).toBe(true);
}
