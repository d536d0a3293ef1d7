import { gzipSync } from "node:zlib";
import { MODELS } from "./peers/models.js";
import { median, rounded, worst } from "./statistics.js";
import { field, openWatched } from "./watched.js";

const TARGETS = {
  "Student's t": "logp = -2*log(1 + x^2/3.1)",
  banana: "x ~ normal(0, 1)\ny ~ normal(0.5x^2, 0.51)",
  donut: "energy = (sqrt(x^2 + y^2) - 2.5)^2/0.181",
  mixture: "density = sum([5, 3, 2]*exp(-((x - [-2, 2, 0])^2 + (y - [-1, 0, 2])^2)/0.91))",
  funnel: "y ~ normal(0, 3)\nx ~ normal(0, exp(y/2.01))",
  squiggle: "x ~ normal(0, 1.5)\ny ~ normal(sin(3x), 0.351)",
};

/** Everything that the page and its worker fetch on a first visit. */
export async function weighFirstPage(site) {
  const page = await site.open();
  await page.waitForTimeout(3000);
  const sizes = {};
  for (const url of new Set(page.requests)) {
    sizes[url.split("/").at(-1) || "index.html"] = gzipSync(await (await fetch(url)).arrayBuffer()).length / 1000;
  }
  await page.context().close();
  sizes.total = Object.values(sizes).reduce((a, b) => a + b);
  return Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, { "kB gzipped": rounded(size) }]));
}

/** From a key press until the canvas holds the new target's first kept draw, after 1,000 iterations of warm-up. */
export async function timeEdits(site) {
  const rows = {};
  for (const [name, target] of Object.entries(TARGETS)) {
    const page = await openWatched(site, { experiment: { target, sampler: { kind: "hmc" } }, view: { speed: 60 } });
    await field(page, "Target").click();
    await page.keyboard.press("Control+End");
    for (const _ of target.match(/\)*$/)[0]) await page.keyboard.press("ArrowLeft");
    const times = [];
    for (const digit of "123456789123456") {
      await page.evaluate(() => {
        window.timed = new Promise((resolve) => {
          let [pressed, started] = [0, false];
          addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true });
          addEventListener("reply", ({ detail }) => {
            started ||= Boolean(detail?.exact);
            if (!started || !(detail?.frame?.progress.iteration > 1000)) return;
            started = false;
            // The page draws in its own handler, which runs after this one.
            const channel = new MessageChannel();
            const drawn = new Promise((done) => (channel.port1.onmessage = () => done(performance.now() - pressed)));
            channel.port2.postMessage(null);
            requestAnimationFrame(() => resolve(Promise.all([drawn, performance.now() - pressed])));
          });
        });
      });
      await page.keyboard.press(digit);
      times.push(await page.evaluate(() => window.timed));
      await page.waitForTimeout(400);
    }
    const [drawn, refreshed] = [times.map((both) => Math.min(...both)), times.map(([, refresh]) => refresh)];
    rows[name] = {
      "edit to first draw, median ms": median(drawn),
      "worst ms": worst(drawn),
      "to next refresh, median ms": median(refreshed),
    };
    await page.context().close();
  }
  return rows;
}

/** Five seconds of each run. The page's frames are counted, and those in which the main plot was drawn again. */
export async function timeFrames(site) {
  const sampling = (kind, chains, speed) => ({
    experiment: { target: TARGETS.banana, sampler: { kind }, chains, warmup: 50 },
    view: { speed },
  });
  const { target, data } = MODELS["logistic regression, 1,000 × 10"]();
  const regression = (chains) => ({
    experiment: { target, data, sampler: { kind: "nuts" }, chains, warmup: 100 },
    view: { speed: 1e7 },
  });
  const cases = {
    "1,000 HMC chains, 60 steps/s": sampling("hmc", 1000, 60),
    "1,000 HMC chains, full speed": sampling("hmc", 1000, 1e7),
    "10,000 MALA chains, 60 steps/s": sampling("mala", 10_000, 60),
    "4 random-walk chains, full speed": sampling("rwm", 4, 1e7),
    "the same, after a minute": { ...sampling("rwm", 4, 1e7), wait: 60_000 },
    "NUTS on a logistic regression, 1 chain": regression(1),
    "the same, 4 chains on all cores": regression(4),
    "training, default speed": { training: { dataset: "spirals" } },
    "training, full speed": { training: { dataset: "spirals" }, view: { speed: 1e4 } },
  };
  const rows = {};
  for (const [name, { wait = 0, ...contents }] of Object.entries(cases)) {
    const page = await openWatched(site, contents);
    await page.waitForTimeout(wait);
    const measured = await page.evaluate(async () => {
      const loading = longTasks.splice(0);
      const context = document.querySelector(".stage canvas").getContext("2d");
      const counts = { frames: 0, redrawn: 0 };
      const iterations = [];
      let drawn = false;
      context.setTransform = (...parameters) => {
        drawn = true;
        CanvasRenderingContext2D.prototype.setTransform.apply(context, parameters);
      };
      addEventListener("reply", ({ detail }) => iterations.push((detail.frame ?? detail).progress.iteration));
      for (const end = performance.now() + 5000; performance.now() < end; drawn = false) {
        await new Promise(requestAnimationFrame);
        counts.frames += 1;
        counts.redrawn += drawn;
      }
      return { ...counts, iterations: iterations.at(-1) - iterations[0], loading, running: longTasks };
    });
    rows[name] = {
      "frames/s": rounded(measured.frames / 5),
      "redrawn/s": rounded(measured.redrawn / 5),
      "draws or updates/s": rounded((measured.iterations * (contents.experiment?.chains ?? 1)) / 5),
      "tasks over 50 ms": measured.running.length,
      "while loading": measured.loading.join(", ") || "none",
    };
    await page.context().close();
  }
  return rows;
}
