// What a student waits for on the pages, from the act to its result. Each includes a few ms for driving the browser.

import { init, samplers } from "mixwell";
import { writeLink } from "../lib/api/link.js";
import { BANANA } from "./api.js";
import { stream } from "./peers/models.js";
import { median, worst } from "./statistics.js";
import { openWatched, watched } from "./watched.js";

const SHEETS = ["langevin-gibbs-rejection", "tuning-hmc", "likelihood-and-energy"];
const button = (page, name) => page.getByRole("button", { name, exact: true });

async function timed(act) {
  const began = performance.now();
  await act();
  return performance.now() - began;
}

/** Until the worker sends a reply that passes `test`. With `anew`, that must come after a new run has started. */
async function untilReply(page, test, act, anew = true) {
  await page.evaluate(`{ let started = ${!anew};
    window.replied = new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error("No such reply came.")), 60_000);
      addEventListener("reply", ({ detail }) => {
        started ||= Boolean(detail?.exact);
        if (started && detail && (${test})(detail)) resolve();
      });
    }); 0 }`);
  return timed(() => act().then(() => page.evaluate("replied")));
}

const hasDraws = ({ frame }) => frame?.progress.iteration > frame?.progress.warmup;

/** A visit with an empty cache, until the page has `selector`. */
const visit = (path, selector) => async (site) => {
  const page = await watched(site);
  const shown = () =>
    page.waitForFunction((selector) => document.querySelector(selector)?.textContent.match(/[1-9]/), selector);
  return [page, await timed(() => page.goto(site.url + path, { waitUntil: "commit" }).then(shown))];
};

const onBanana = (site, view = {}) =>
  openWatched(site, { experiment: { target: BANANA, sampler: { kind: "mala" } }, view: { speed: 60, ...view } });

const zoom = (contents) => async (site) => {
  const page = await openWatched(site, contents);
  const act = () => button(page, "Zoom in").dispatchEvent("click");
  return [page, await untilReply(page, ({ backdrop }) => backdrop?.landscape, act, false)];
};

const choose = (kind) => async (site) => {
  const page = await openWatched(site, {
    experiment: { target: BANANA, sampler: { kind: kind === "rwm" ? "mala" : "rwm" } },
    view: { speed: 60 },
  });
  return [
    page,
    await untilReply(page, hasDraws, () => page.getByRole("combobox", { name: "Sampler" }).selectOption(kind)),
  ];
};

const table = (rows) => async (site) => {
  const target = "param a, b\nparam s > 0\ny ~ normal(a + b*x, s)";
  const page = await openWatched(site, {
    experiment: { target, data: { x: [1, 2, 3, 4, 5], y: [1, 3, 2, 5, 4] }, sampler: { kind: "nuts" } },
  });
  const { normal } = stream(rows);
  const text = `x,y\n${Array.from({ length: rows }, () => `${normal().toFixed(5)},${normal().toFixed(5)}`).join("\n")}`;
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "table.csv"));
    return transfer;
  }, text);
  const act = () =>
    page.dispatchEvent("main", "drop", { dataTransfer }).then(() => button(page, "Use this table").click());
  return [page, await untilReply(page, hasDraws, act)];
};

const exporting = (draws) => async (site) => {
  const page = await onBanana(site, { speed: draws / 20 });
  await untilReply(page, `({ frame }) => frame?.progress.iteration > ${draws / 4}`, async () => {}, false);
  await button(page, "Pause").click();
  await button(page, "Export").click();
  const save = button(page, "Draws CSV");
  return [page, await timed(async () => (await Promise.all([page.waitForEvent("download"), save.click()]))[0].path())];
};

const sweep = (iterations) => async (site) => {
  const knobs = [{ of: "sampler", name: "step", values: Array.from({ length: 24 }, (_, at) => (at + 1) / 50) }];
  const link = await writeLink({
    experiment: { target: BANANA, sampler: { kind: "mala" } },
    view: { tab: "Sweep", sweep: { knobs, iterations } },
  });
  const page = await watched(site);
  return [
    page,
    await timed(() => page.goto(site.url + link).then(() => page.getByText("Finished: 24 of 24").waitFor())),
  ];
};

async function checking(site) {
  const code = "y = x + randn(dim)\nif log(rand()) < logp(y) - logp(x) { x = y }";
  const page = await openWatched(site, { experiment: { target: BANANA, sampler: { kind: "custom", code } } });
  const act = () =>
    page
      .getByRole("button", { name: /^Check/ })
      .first()
      .dispatchEvent("click");
  return [page, await untilReply(page, ({ outcome }) => outcome, act, false)];
}

export async function timeJourneys(site) {
  await init();
  const { normal } = stream(1);
  const posterior = {
    target: "param m\nparam s > 0\nv ~ student_t(4, m, s)",
    data: { v: Array.from({ length: 1000 }, normal) },
  };
  const journeys = {
    "first visit, to the first step": visit("", "[data-testid=position]"),
    "first visit to Train, to the first update": visit("train.html", "[data-testid=position]"),
    ...Object.fromEntries(SHEETS.map((id) => [`opening ${id}`, visit(`exercises.html#${id}`, "[data-testid=score]")])),
    "zoom, to the banana's landscape": zoom({ experiment: { target: BANANA, sampler: { kind: "mala" } } }),
    "zoom, on a posterior of 1,000 rows": zoom({ experiment: { ...posterior, sampler: { kind: "mala" } } }),
    ...Object.fromEntries(
      samplers()
        .filter(({ kind }) => kind !== "rejection")
        .map(({ kind }) => [`choosing ${kind}, to its first step after warm-up`, choose(kind)]),
    ),
    "a table of 2,000 rows, to the first draw": table(2000),
    "a table of 200,000 rows, to the first draw": table(200_000),
    "exporting 100,000 draws": exporting(1e5),
    "exporting a million draws": exporting(1e6),
    "a link to a sweep of 24 runs of 2,000 iterations": sweep(2000),
    "the same, of 20,000": sweep(20_000),
    "the checker's verdict on a random walk": checking,
  };
  const rows = {};
  for (const [name, journey] of Object.entries(journeys)) {
    if (!name.match(process.env.ONLY ?? "")) continue;
    const times = [];
    while (times.length < 3) {
      const [page, time] = await journey(site);
      times.push(time);
      await page.context().close();
    }
    rows[name] = { "median ms": median(times), "worst ms": worst(times) };
  }
  return rows;
}
