// Times each case at one size and at ten times that. `ONLY=pattern` picks some.
// Every timing has a thread of its own, and so a new core: it includes compiling, and its memory is its own.

import { once } from "node:events";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { init } from "mixwell";
import bindings from "../../lib/core/mixwell.js";
import { rounded } from "../statistics.js";
import { cases } from "./cases.js";

async function measure({ name, size }) {
  await init();
  const work = cases()[name][1](size);
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return { ms: (user + system) / 1000, megabytes: (await bindings()).memory.buffer.byteLength / 1e6 };
}

async function apart(name, size) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { name, size } });
  const [result] = await once(worker, "message");
  await worker.terminate();
  return result;
}

export async function timeScaling() {
  await init();
  const rows = {};
  for (const [name, [size]] of Object.entries(cases())) {
    if (!name.match(process.env.ONLY ?? "")) continue;
    const [small, large] = [await apart(name, size), await apart(name, 10 * size)];
    rows[name] = {
      size,
      "CPU ms": rounded(small.ms),
      "at ten times": rounded(large.ms),
      ratio: rounded(large.ms / small.ms),
      "core MB": `${rounded(small.megabytes)}, ${rounded(large.megabytes)}`,
    };
  }
  return rows;
}

if (!isMainThread) parentPort.postMessage(await measure(workerData));
