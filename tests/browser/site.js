// The built site, served under a sub-path, and a browser to open it in.

import { preview } from "vite";
import { BROWSERS } from "./browsers.js";

export const LAPTOP = { width: 1440, height: 820 };
export const PHONE = { width: 390, height: 800 };
export const TOUCH = { viewport: PHONE, isMobile: true, hasTouch: true };

/** Firefox counts it as an error when a page is left before a font has arrived. */
const CANCELLED_FONT = /^download failed \(font-family.*status=2152398850/;

export const DEFAULT_BROWSER = process.env.MIXWELL_BROWSER ?? "chromium";

/** A lean browser costs less to test in, but is not the one to time. */
export async function launch(name = DEFAULT_BROWSER, { isLean = false } = {}) {
  const server = await preview({
    base: "/course/mixwell/",
    logLevel: "silent",
    preview: { host: "127.0.0.1", port: 0 },
  });
  const browser = await BROWSERS[name].start(isLean);
  const url = server.resolvedUrls.local[0];
  return {
    url,
    version: browser.version(),

    /** The page records its uncaught errors in `errors`, and what it fetched in `requests`. */
    async open(path = "", options = {}) {
      const context = await browser.newContext({
        viewport: LAPTOP,
        ...BROWSERS[name].context,
        ...options,
      });
      const page = Object.assign(await context.newPage(), { errors: [], requests: [] });
      page.setDefaultTimeout(20_000);
      page.on("pageerror", ({ message }) => CANCELLED_FONT.test(message) || page.errors.push(message));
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
