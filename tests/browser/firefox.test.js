// The tests of what most often differs between browsers, again in Firefox. MIXWELL_BROWSER=firefox runs them all there.

import { describe } from "vitest";
import { findFirefox } from "../../scripts/firefox.js";
import { useSite } from "./page.js";
import { DEFAULT_BROWSER } from "./site.js";

describe.skipIf(!findFirefox() || DEFAULT_BROWSER === "firefox")("in Firefox", async () => {
  useSite("firefox");
  await import("./same-bits.test.js");
  await import("./keyboard.test.js");
  await import("./svg.test.js");
});
