import { deflateSync } from "node:zlib";
import { fromLink, init, Run, Trainer, toLink } from "mixwell";
import { expect, test } from "vitest";
import replays from "../fixtures/replays.json";

const experiment = {
  target: "slider ν = 3 in [0.5, 30] # 𝑥 <b>\nlogp = -(ν + 1)/2 * log(1 + x²/ν)",
  sliders: { nu: 0.1 + 0.2 },
  data: { d: [1e-320, -0, Number.NaN, Number.NEGATIVE_INFINITY] },
  sampler: { kind: "rwm", step: 2.5 },
  seed: 2 ** 32 - 1,
  start: [[-1 / 3]],
};

test("a link holds the whole experiment, exactly", async () => {
  const link = await toLink({ ...experiment, data: { d: Float64Array.from(experiment.data.d) } });
  expect(link).toMatch(/^#v1\.[\w-]+$/);
  for (const form of [link, link.slice(1), `https://example.org/mixwell/${link}`])
    expect(await fromLink(form)).toEqual(experiment);
});

test("a link cut anywhere is refused", async () => {
  const link = await toLink(experiment);
  for (let length = 0; length < link.length; length++)
    await expect(fromLink(link.slice(0, length))).rejects.toThrow("damaged or cut");
});

test("a link with any character changed is refused, or still means the same", async () => {
  const link = await toLink(experiment);
  for (let at = 4; at < link.length; at++) {
    const outcome = await fromLink(link.slice(0, at) + (link[at] === "A" ? "h" : "A") + link.slice(at + 1)).catch(
      (error) => error,
    );
    expect(outcome).toEqual(
      outcome instanceof Error ? expect.objectContaining({ message: expect.stringContaining("damaged") }) : experiment,
    );
  }
});

test("newer, foreign and oversized links each say what they are", async () => {
  const packed = (text) => `#v1.${deflateSync(text).toString("base64url")}`;
  await expect(fromLink("#v2.abc")).rejects.toThrow("newer Mixwell");
  await expect(fromLink(packed("[1, 2]"))).rejects.toThrow("damaged");
  await expect(fromLink(packed(Buffer.alloc(70e6, " ")))).rejects.toThrow("limit of 64 MB");
});

test.each(replays)(
  "the released link for $experiment.sampler.kind still replays",
  async ({ link, experiment, iterations, last }) => {
    await init();
    expect(await fromLink(link)).toEqual(experiment);
    const run = new Run(experiment);
    run.step(iterations);
    expect(run.draws("x").map((chain) => chain.at(-1))).toEqual(last);
  },
);

test("a link to a trained model is short, and gives the same draws", async () => {
  await init();
  const trainer = new Trainer({ dataset: "ring", points: 2000, seed: 5 });
  trainer.step(30);
  const sent = { target: trainer.target(), sampler: { kind: "mala" }, warmup: 10 };
  const link = await toLink(sent);
  expect(link.length).toBeLessThan(300);
  const [original, reopened] = [sent, await fromLink(link)].map((experiment) => {
    const run = new Run(experiment);
    run.step(50);
    return run.draws("y");
  });
  expect(reopened).toEqual(original);
});
