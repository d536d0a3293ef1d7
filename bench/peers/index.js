// Times Mixwell beside each peer, in turns and on one core. `ONLY=pattern` picks some of the contests.

import { spawnSync } from "node:child_process";
import { deviation, extent, mean, sum } from "d3-array";
import { init } from "mixwell";
import { launch } from "../../tests/browser/site.js";
import { median, rounded } from "../statistics.js";
import { CONTESTS } from "./contests.js";
import { versions } from "./native.js";

const ROUNDS = [
  [1, 2, 3, 4],
  [5, 6, 7, 8],
  [9, 10, 11, 12],
];

const rate = (results) => sum(results, ({ work = 1 }) => work) / sum(results, ({ seconds }) => seconds);

/** The largest gap between the two sides' checks, in standard errors over the seeds. */
function disagreement(...sides) {
  const gaps = sides[0][0].checks.map((_, at) => {
    const [ours, theirs] = sides.map((results) => results.map(({ checks }) => checks[at]));
    const error = Math.hypot(deviation(ours), deviation(theirs)) / Math.sqrt(ours.length);
    return Math.abs(mean(ours) - mean(theirs)) / (error + 1e-7 * Math.abs(mean(ours)));
  });
  return Math.max(0, ...gaps);
}

/** What this process starts afterwards inherits its cores. */
function useCores(list) {
  const { stdout } = spawnSync("taskset", ["-pc", list, String(process.pid)], { encoding: "utf8" });
  return stdout?.match(/current affinity list: (\S+)/)?.[1];
}

export async function timePeers() {
  await init();
  const cores = useCores("0");
  const site = await launch();
  const rows = {};
  for (const [name, { peer, unit, ours, theirs }] of Object.entries(CONTESTS)) {
    if (!name.match(process.env.ONLY ?? "")) continue;
    const rounds = [];
    for (const seeds of ROUNDS) rounds.push([await ours(site, seeds), await theirs(site, seeds)]);
    const ratios = rounds.map(([mine, other]) => rate(mine) / rate(other));
    const [mine, other] = [0, 1].map((side) => rounds.flatMap((round) => round[side]));
    const gap = disagreement(mine, other);
    // With twelve seeds a side, chance gives a gap this large less than once in a thousand.
    if (!(gap < 5)) process.exitCode = 1;
    rows[name] = {
      "a second": unit,
      Mixwell: rounded(rate(mine)),
      peer: `${peer} ${rounded(rate(other))}`,
      ratio: median(ratios),
      spread: extent(ratios).map(rounded).join(" to "),
      ...(mine[0].coldSeconds && {
        "ms, first and later": ["coldSeconds", "seconds"]
          .map((time) => median(mine.map((one) => 1000 * one[time])))
          .join(", "),
      }),
      "results differ by": `${gap.toFixed(1)} se`,
    };
  }
  await site.close();
  if (cores) useCores(cores);
  console.log(
    `${cores ? "Both sides ran on core 0" : "With no taskset, the sides were not held to one core"}. ${versions()}`,
  );
  return rows;
}
