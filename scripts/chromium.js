// Finds the browser that the tests and the benchmark drive.

import { findProgram } from "./find-program.js";
import { fail } from "./tools.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

export function findChromium() {
  return (
    findProgram(process.env.CHROMIUM, NAMES, USUAL_PLACES) ??
    fail(
      "No Chromium or Chrome was found, and the browser tests need one. Install it (on Debian, " +
        "`apt-get install chromium`; elsewhere, from https://www.google.com/chrome), or set CHROMIUM to its path.",
    )
  );
}
