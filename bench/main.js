// `npm run bench [PART…]`: times the built site in Chromium, and the package in Node.

import { cpus } from "node:os";
import { launch } from "../tests/browser/site.js";
import { timeApi, timeTrainerCalls, timeTraining } from "./api.js";
import { timeChecker } from "./checker.js";
import { timeOwnTraining } from "./code.js";
import { timeJourneys } from "./journeys.js";
import { timeEdits, timeFrames, weighFirstPage } from "./page.js";
import { timePeers } from "./peers/index.js";
import { timeScaling } from "./scale/index.js";

const parts = {
  size: weighFirstPage,
  edit: timeEdits,
  frames: timeFrames,
  api: timeApi,
  training: timeTraining,
  trainer: timeTrainerCalls,
  own: timeOwnTraining,
  journeys: timeJourneys,
  scale: timeScaling,
  checker: timeChecker,
  peers: timePeers,
};
const chosen = process.argv.slice(2);
const site = await launch();
console.log(`${cpus()[0].model}, ${cpus().length} cores; Chromium ${site.version}; Node ${process.version}`);
for (const [name, part] of Object.entries(parts)) {
  if (chosen.length === 0 || chosen.includes(name)) console.table(await part(site));
}
await site.close();
