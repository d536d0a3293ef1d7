// The part of the site's build that gives each page the policy, and writes the service worker.

import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { transformWithOxc } from "vite";
import { POLICY } from "../cli/policy.js";

const WORKER_SOURCE = "www/offline/service-worker.ts";
const ENCODING = '<meta charset="utf-8">';
/** KaTeX's fonts for browsers too old to run Mixwell. */
const NEVER_FETCHED = /\.(woff|ttf)$/;

/** @returns {import("vite").Plugin} */
export function hosting() {
  return {
    name: "mixwell-hosting",
    apply: "build",
    transformIndexHtml: {
      order: "pre",
      handler: () => [{ tag: "script", attrs: { type: "module", src: "/www/offline/register.ts" }, injectTo: "body" }],
    },
    generateBundle: {
      order: "post",
      async handler(_, bundle) {
        const names = Object.keys(bundle).sort();
        const pages = Object.values(bundle).flatMap((file) =>
          file.type === "asset" && file.fileName.endsWith(".html") ? [file] : [],
        );
        const { code } = await transformWithOxc(await readFile(WORKER_SOURCE, "utf8"), WORKER_SOURCE);
        const contents = [names, pages.map(({ source }) => source).sort(), code, POLICY];
        const id = createHash("sha256").update(JSON.stringify(contents)).digest("hex").slice(0, 16);

        // A policy covers only what follows it.
        const head = [
          ENCODING,
          `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
          `<meta name="mixwell-release" content="${id}">`,
        ];
        for (const page of pages) {
          if (!String(page.source).includes(ENCODING)) this.error(`${page.fileName} must have ${ENCODING}.`);
          page.source = String(page.source).replace(ENCODING, head.join("\n    "));
        }

        /** @type {import("../www/offline/release.ts").Release} */
        const release = {
          id,
          pages: pages.map(({ fileName }) => fileName).sort(),
          assets: names.filter((name) => name.startsWith("assets/") && !NEVER_FETCHED.test(name)),
          policy: POLICY,
        };
        // It is a classic script, since not every browser's service workers can be modules.
        const source = `const RELEASE = ${JSON.stringify(release)};\n${code.replace("export {};", "")}`;
        this.emitFile({ type: "asset", fileName: "service-worker.js", source });
      },
    },
  };
}
