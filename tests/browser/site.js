// The built site, served under a sub-path, and a browser to open it in.

import { chromium } from "playwright-core";
import { preview } from "vite";
import { findChromium } from "../../scripts/chromium.js";

export const LAPTOP = { width: 1440, height: 820 };
export const PHONE = { width: 390, height: 800 };

export async function launch() {
  const server = await preview({
    base: "/course/mixwell/",
    logLevel: "silent",
    preview: { host: "127.0.0.1", port: 0 },
  });
  const browser = await chromium.launch({ executablePath: findChromium() });
  const url = server.resolvedUrls.local[0];
  return {
    url,
    version: browser.version(),

    /** The page records its uncaught errors in `errors`, and what it fetched in `requests`. */
    async open(path = "", options = {}) {
      const context = await browser.newContext({
        viewport: LAPTOP,
        permissions: ["clipboard-read", "clipboard-write"],
        ...options,
      });
      const page = Object.assign(await context.newPage(), { errors: [], requests: [] });
      page.setDefaultTimeout(20_000);
      page.on("pageerror", (error) => page.errors.push(error.message));
      context.on("request", (request) => page.requests.push(request.url()));
      await page.goto(new URL(path, url).href);
      return page;
    },

    async close() {
      await browser.close();
      await server.close();
    },
  };
}
