// Finds Firefox, in which the browser tests also run if it is there.

import { findProgram } from "./find-program.js";

const NAMES = ["firefox-esr", "firefox"];
const USUAL_PLACES = [
  "/Applications/Firefox.app/Contents/MacOS/firefox",
  "C:\\Program Files\\Mozilla Firefox\\firefox.exe",
];

export function findFirefox() {
  return findProgram(process.env.FIREFOX, NAMES, USUAL_PLACES);
}
