// The packed package, installed outside the checkout.

import { execSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build, createServer } from "vite";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { host, useDevices } from "../browser/host.js";
import { iteration } from "../browser/page.js";
import { scratchFolder, shell, succeed } from "./shell.js";

const project = scratchFolder();
const newDevice = useDevices();
const write = (name, text) => writeFileSync(join(project, name), text);

/** The table reader is loaded lazily, and has dependencies of its own. */
const PROGRAM = `import { init, readTable, Run } from "mixwell";
await init();
const { columns } = await readTable(new TextEncoder().encode("y\\n1\\n3"));
const run = new Run({ target: "param mu\\ny ~ normal(mu, 1)", data: columns, sampler: { kind: "nuts" } });
run.step(3000);
const mean = run.summary().variables.mu?.mean;
`;

beforeAll(() => {
  const npm = (command, cwd) =>
    execSync(`npm ${command} --silent`, { cwd, encoding: "utf8", env: { ...process.env, MIXWELL_IS_BUILT: "1" } });
  write("package.json", '{ "type": "module" }');
  const packed = npm(`pack --pack-destination "${project}"`).trim();
  npm(`install --prefer-offline --no-audit ./${packed}`, project);
}, 180_000);

test("`npx mixwell` serves the site on loopback, and nothing else", async () => {
  const { address } = await shell("npx mixwell", project);
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  const page = await (await newDevice())(address);
  await expect.poll(() => iteration(page)).toBeGreaterThan(0);
  expect((await fetch(page.workers()[0].url())).headers.get("Content-Security-Policy")).toMatch(/default-src 'none'/);
  for (const path of ["missing", "..%2fpackage.json", "%"]) expect((await fetch(address + path)).status).toBe(404);

  const second = await shell(`npx mixwell --port ${new URL(address).port}`, project);
  expect(second).toEqual({ status: 1, output: expect.stringMatching(/is in use.*--port/) });
});

test("`npx mixwell export` writes the whole site", async () => {
  await succeed("npx mixwell export public/course", project);
  const listing = (folder) => readdirSync(folder, { recursive: true }).filter((name) => !name.startsWith("."));
  expect(listing(join(project, "public/course")).sort()).toEqual(listing("dist").sort());
});

test("the command explains itself, and refuses what it does not know", async () => {
  const mixwell = (words) => shell(`node_modules/.bin/mixwell ${words}`, project);
  expect(await mixwell("--help")).toEqual({ status: 0, output: expect.stringContaining("export DIR") });
  expect((await mixwell("--version")).output.trim()).toBe(JSON.parse(readFileSync("package.json")).version);
  for (const [words, problem] of [
    ["exprot site", /no command "exprot"/],
    ["export", /takes one folder/],
    ["export package.json", /is not a folder/],
    ["--port 80a", /A port is a number/],
    ["--host", /Unknown option '--host'/],
  ])
    expect(await mixwell(words)).toEqual({ status: 1, output: expect.stringMatching(problem) });
});

test.each([
  ["nodenext", "nodenext"],
  ["preserve", "bundler"],
])("its types hold with module %s and resolution %s", async (module, resolution) => {
  const mistakes =
    "// @ts-expect-error\nrun.step('many');\n// @ts-expect-error\nconst text: string | undefined = mean;";
  write("typed.ts", PROGRAM + mistakes);
  const options = `--noEmit --strict --target es2022 --module ${module} --moduleResolution ${resolution}`;
  expect(await succeed(`"${resolve("node_modules/.bin/tsc")}" ${options} typed.ts`, project)).toBe("");
});

test("Node, Vite's server and Vite's build give the same draws", async () => {
  write("main.js", `${PROGRAM}globalThis.mean = mean;\nconsole.log(mean);`);
  write("index.html", '<script type="module" src="main.js"></script>');
  const mean = Number(await succeed("node main.js", project));
  // The posterior is normal about 2, with sd 0.71, so this is about five standard errors.
  expect(Math.abs(mean - 2)).toBeLessThan(0.06);

  const settings = { root: project, configFile: false, publicDir: false, base: "./", logLevel: "error" };
  const server = await (await createServer({ ...settings, server: { host: "127.0.0.1", port: 0 } })).listen();
  onTestFinished(() => server.close());
  await build(settings);
  const { origin } = await host({ "/app/": join(project, "dist") });
  const open = await newDevice();
  for (const address of [server.resolvedUrls.local[0], `${origin}/app/`]) {
    const page = await open(address);
    await expect.poll(() => page.evaluate("globalThis.mean")).toBe(mean);
  }
});

test("`init` says when the core is missing, and takes its address", async () => {
  write(
    "moved.js",
    `import { init, samplers } from "mixwell";
    await init({ wasm: process.argv[2] }).catch((error) => console.log(error.message, error.cause));
    await init({ wasm: import.meta.resolve("mixwell/mixwell.wasm") });
    console.log(samplers().map(({ kind }) => kind).join());`,
  );
  const { origin } = await host({});
  expect(await succeed(`node moved.js ${origin}/core.wasm`, project)).toMatch(/not at .*core\.wasm.*init.*\n.*mala/);
});
